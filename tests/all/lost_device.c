// A Vulkan driver that passes every call on to the library REAL_DRIVER, but loses devices as a reset
// does: the last submission is taken, and from then on all that waits or submits is refused.
//
// Devices are counted from 0 as they are made. Those from FIRST_LOST to LAST_LOST are lost once each
// has been given LOST_AFTER submissions that have work in them. No more than MOST_MEBIBYTES of memory
// are given at once. All five are environment variables.

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OUT_OF_DEVICE_MEMORY = -2, DEVICE_LOST = -4, MOST_DEVICES = 256 };

// The start of a VkSubmitInfo.
typedef struct {
    int type;
    void *next;
    uint32_t waits;
    void *semaphores, *stages;
    uint32_t command_buffers;
} Submission;

// The start of a VkMemoryAllocateInfo.
typedef struct {
    int type;
    void *next;
    uint64_t bytes;
} Allocation;

typedef void *Lookup(void *owner, const char *name);

static struct Device {
    void *handle, *queue;
    int submissions, is_lost;
} devices[MOST_DEVICES];
static _Atomic int device_count;
static Lookup *instance_function, *device_function;
static int (*real_create_device)(void *, void *, void *, void **);

static int setting(const char *name) {
    return atoi(getenv(name));
}

static void *exported(const char *name) {
    return dlsym(dlopen(getenv("REAL_DRIVER"), RTLD_NOW), name);
}

// The newest is looked at first, since a handle may be used again.
static struct Device *device_of(void *handle) {
    struct Device *device = &devices[device_count - 1];
    while (device->handle != handle && device->queue != handle) device--;
    return device;
}

static int create_device(void *adapter, void *info, void *allocator, void **handle) {
    int result = real_create_device(adapter, info, allocator, handle);
    if (result == 0) devices[device_count++].handle = *handle;
    return result;
}

static void get_queue(void *handle, uint32_t family, uint32_t index, void **queue) {
    void (*real)(void *, uint32_t, uint32_t, void **) = device_function(handle, "vkGetDeviceQueue");
    real(handle, family, index, queue);
    device_of(handle)->queue = *queue;
}

static int submit(void *queue, uint32_t count, Submission *first, uint64_t fence) {
    struct Device *device = device_of(queue);
    if (device->is_lost) return DEVICE_LOST;
    int (*real)(void *, uint32_t, Submission *, uint64_t) = device_function(device->handle, "vkQueueSubmit");
    int result = real(queue, count, first, fence), number = device - devices;
    device->submissions += count > 0 && first->command_buffers > 0;
    int is_chosen = setting("FIRST_LOST") <= number && number <= setting("LAST_LOST");
    if (is_chosen && device->submissions == setting("LOST_AFTER")) {
        // The real device must be idle before what it uses is freed.
        ((int (*)(void *))device_function(device->handle, "vkQueueWaitIdle"))(queue);
        device->is_lost = 1;
        printf("device %d is lost\n", number);
        fflush(stdout);
    }
    return result;
}

static int allocate(void *handle, Allocation *wanted, void *allocator, void *memory) {
    int (*real)(void *, Allocation *, void *, void *) = device_function(handle, "vkAllocateMemory");
    int is_too_much = wanted->bytes >> 20 > (uint64_t)setting("MOST_MEBIBYTES");
    return is_too_much ? OUT_OF_DEVICE_MEMORY : real(handle, wanted, allocator, memory);
}

// Each of these takes a device or a queue, and at most five more words.
#define REFUSED(EACH) \
    EACH(vkWaitForFences) EACH(vkGetFenceStatus) EACH(vkDeviceWaitIdle) EACH(vkQueueWaitIdle) \
    EACH(vkWaitSemaphores) EACH(vkWaitSemaphoresKHR) EACH(vkAcquireNextImageKHR) EACH(vkQueuePresentKHR) \
    EACH(vkGetSemaphoreCounterValue) EACH(vkGetSemaphoreCounterValueKHR)
#define DEFINE(function) \
    static int lossy_##function(void *handle, void *a, void *b, void *c, void *d, void *e) { \
        struct Device *device = device_of(handle); \
        int (*real)(void *, void *, void *, void *, void *, void *) = device_function(device->handle, #function); \
        return device->is_lost ? DEVICE_LOST : real(handle, a, b, c, d, e); \
    }
#define OFFER(function) if (!strcmp(name, #function)) return lossy_##function;

REFUSED(DEFINE)

static void *get_device_function(void *handle, const char *name) {
    void *real = device_function(handle, name);
    if (!real) return NULL;
    REFUSED(OFFER)
    if (!strcmp(name, "vkQueueSubmit")) return submit;
    if (!strcmp(name, "vkAllocateMemory")) return allocate;
    if (!strcmp(name, "vkGetDeviceQueue")) return get_queue;
    if (!strcmp(name, "vkGetDeviceProcAddr")) return get_device_function;
    return real;
}

int vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    instance_function = exported("vk_icdGetInstanceProcAddr");
    return ((int (*)(uint32_t *))exported("vk_icdNegotiateLoaderICDInterfaceVersion"))(version);
}

void *vk_icdGetInstanceProcAddr(void *instance, const char *name) {
    void *real = instance_function ? instance_function(instance, name) : NULL;
    if (real && !strcmp(name, "vkCreateDevice")) {
        real_create_device = real;
        return create_device;
    }
    if (real && !strcmp(name, "vkGetDeviceProcAddr")) {
        device_function = real;
        return get_device_function;
    }
    return real;
}
