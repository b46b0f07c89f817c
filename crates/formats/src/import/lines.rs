//! Lines as people paste them.

const OPENING_TAGS: [&str; 3] = ["[code]", "<pre>", "<code>"];
const CLOSING_TAGS: [&str; 4] = ["[/code]", "<br>", "</pre>", "</code>"];

/// Whether `c` is white space, a control character or of zero width.
pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || c.is_control() || ['\u{feff}', '\u{200b}'].contains(&c)
}

/// Each line of `text`, without the marks of a quoted mail, and with its blank space.
pub(super) fn spaced_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines().map(|mut line| {
        while let Some(quoted) = line.trim_start_matches(' ').strip_prefix('>') {
            line = quoted;
        }
        line
    })
}

/// Each line of `text`, without blank space at its ends or the marks that a forum or a chat puts around code.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    spaced_lines(text).map(tidy)
}

pub(super) fn tidy(line: &str) -> &str {
    let mut line = line.trim_matches(is_blank);
    let is_language = |word: &str| {
        word.chars().all(|c| c.is_ascii_lowercase()) && word.contains(|c| !"box".contains(c))
    };
    if line.strip_prefix("```").is_some_and(is_language) {
        return &line[..0];
    }
    if line.starts_with(['[', '<', '`', '"', '\'']) || line.ends_with([']', '>', '`']) {
        line = OPENING_TAGS.iter().fold(line, |line, tag| strip_word(line, tag).unwrap_or(line));
        line = CLOSING_TAGS.iter().fold(line, |line, tag| line.strip_suffix(tag).unwrap_or(line));
        line = line.trim_matches('`');
        // A line of RLE as a program's string.
        let opened = line.trim_end_matches([',', ';']).strip_prefix(['"', '\'']);
        let quoted = opened.and_then(|line| line.strip_suffix(['"', '\'']));
        line = quoted.filter(|code| code.ends_with('!') && !code.contains('"')).unwrap_or(line);
    }
    line
}

/// Where `piece`, which is a slice of `text`, starts in it.
pub(super) fn offset_in(text: &str, piece: &str) -> usize {
    piece.as_ptr().addr() - text.as_ptr().addr()
}

/// What follows `word` at the start of `line`, in whatever case.
pub(super) fn strip_word<'a>(line: &'a str, word: &str) -> Option<&'a str> {
    let (start, rest) = line.split_at_checked(word.len())?;
    start.eq_ignore_ascii_case(word).then(|| rest.trim_start())
}

/// What follows `key` and a `=` or a `:` at the start of `line`.
pub(super) fn strip_key<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    strip_word(line, key)?.strip_prefix(['=', ':']).map(str::trim_start)
}

/// The value of a word such as `Gen=40` in `line`.
pub(super) fn setting<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    line.split_whitespace().find_map(|word| strip_key(word, key))
}

/// Exactly `N` whole numbers, between commas or spaces.
pub(super) fn numbers<const N: usize>(text: &str) -> Option<[i64; N]> {
    let mut words =
        text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
    let mut numbers = [0; N];
    for number in &mut numbers {
        *number = words.next()?.parse().ok()?;
    }
    words.next().is_none().then_some(numbers)
}

/// The letter of a line such as `#N name`, and the rest of it.
pub(super) fn tagged(line: &str) -> Option<(char, &str)> {
    let mut rest = line.strip_prefix('#')?.chars();
    let (letter, rest) = (rest.next()?, rest.as_str());
    (letter.is_ascii_alphabetic() && rest.chars().next().is_none_or(char::is_whitespace))
        .then(|| (letter, rest.trim_start()))
}

/// The letter that tags a comment, if any, and its text.
pub(super) fn untagged(line: &str) -> (Option<char>, &str) {
    match tagged(line) {
        Some((letter, text)) => (Some(letter), text),
        None => (None, line.trim_start_matches(['#', '!']).trim_start()),
    }
}
