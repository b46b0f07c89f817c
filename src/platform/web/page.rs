//! What the page's own scripts do for the app. `web/host.js` exports these, and says what each means.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    pub(crate) fn listen(handler: &Closure<dyn Fn(String, String)>);
    #[wasm_bindgen(js_name = nextTurn)]
    pub(crate) fn next_turn(milliseconds: u32) -> js_sys::Promise;
    #[wasm_bindgen(js_name = showFailure)]
    pub(crate) fn show_failure(text: &str);
    #[wasm_bindgen(js_name = showStatus)]
    pub(crate) fn show_status(title: &str, rule: &str, generation: &str, is_playing: bool);
    #[wasm_bindgen(js_name = showKeyboard)]
    pub(crate) fn show_keyboard(is_wanted: bool);
    #[wasm_bindgen(js_name = showControls)]
    pub(crate) fn show_controls(names: Vec<String>, boxes: &[f32]);

    #[wasm_bindgen(js_name = hasWebGpu)]
    pub(crate) fn has_web_gpu() -> bool;
    #[wasm_bindgen(js_name = isSoftwareAdapter)]
    pub(crate) fn is_software_adapter() -> bool;
    #[wasm_bindgen(js_name = mostTextureSide)]
    pub(crate) fn most_texture_side() -> u32;
    #[wasm_bindgen(js_name = mostBufferBytes)]
    pub(crate) fn most_buffer_bytes() -> f64;
    #[wasm_bindgen(js_name = isMac)]
    pub(crate) fn is_mac() -> bool;
    #[wasm_bindgen(js_name = isTouchScreen)]
    pub(crate) fn is_touch_screen() -> bool;
    #[wasm_bindgen(js_name = isEmbedded)]
    pub(crate) fn is_embedded() -> bool;
    #[wasm_bindgen(js_name = isResting)]
    pub(crate) fn is_resting() -> bool;
    #[wasm_bindgen(js_name = isAppKey)]
    pub(crate) fn is_app_key(key: &str, has_command: bool, has_shift: bool) -> bool;

    #[wasm_bindgen(js_name = ownAddress)]
    pub(crate) fn own_address() -> String;
    #[wasm_bindgen(js_name = currentLink)]
    pub(crate) fn current_link() -> Option<String>;
    #[wasm_bindgen(js_name = currentWork)]
    pub(crate) fn current_work() -> Option<String>;
    #[wasm_bindgen(js_name = showLink)]
    pub(crate) fn show_link(fragment: &str, is_new: bool);
    #[wasm_bindgen(js_name = rememberWork)]
    pub(crate) fn remember_work(key: Option<&str>);

    #[wasm_bindgen(js_name = copyText)]
    pub(crate) fn copy_text(text: &str);
    #[wasm_bindgen(js_name = requestPaste)]
    pub(crate) fn request_paste(for_stamp: bool);
    #[wasm_bindgen(js_name = chooseFile)]
    pub(crate) fn choose_file();
    pub(crate) fn download(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = takeOpened)]
    pub(crate) fn take_opened(name: &str) -> Option<Vec<u8>>;

    #[wasm_bindgen(js_name = storedPaths)]
    pub(crate) fn stored_paths() -> Vec<String>;
    #[wasm_bindgen(js_name = storedVersion)]
    pub(crate) fn stored_version(path: &str) -> Option<Vec<f64>>;
    #[wasm_bindgen(js_name = readStored)]
    pub(crate) fn read_stored(path: &str) -> Option<Vec<u8>>;
    /// Returns why it can't.
    pub(crate) fn store(path: &str, bytes: &[u8]) -> Option<String>;
    #[wasm_bindgen(js_name = deleteStored)]
    pub(crate) fn delete_stored(path: &str);
}
