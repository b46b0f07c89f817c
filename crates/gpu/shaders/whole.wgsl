// The cells of a world that fits one buffer.

// A word of the engine's bit planes, or its word for one cell.
fn cell_word(index: u32) -> u32 {
    return cells[index];
}
