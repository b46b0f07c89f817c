//! Finds operators that WGSL's grammar lets meet only across parentheses. `naga` gives them all the
//! precedence of C, so it takes shaders that browsers refuse.

const BITWISE: [&str; 3] = ["&", "|", "^"];
const LOGICAL: [&str; 2] = ["&&", "||"];
const RELATIONAL: [&str; 6] = ["<", ">", "<=", ">=", "==", "!="];
const SHIFTS: [&str; 2] = ["<<", ">>"];
const ARITHMETIC: [&str; 5] = ["+", "-", "*", "/", "%"];
/// The other signs of several characters, each of which ends an expression.
const ENDINGS: [&str; 13] =
    ["<<=", ">>=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "++", "--", "->"];
/// The words that an expression follows.
const OPENERS: [&str; 6] = ["return", "if", "while", "switch", "case", "const_assert"];

/// The lines of `source` on which an expression ends whose operators may not be mixed.
pub(crate) fn ill_mixed(source: &str) -> Vec<&str> {
    // The binary operators so far, of the expression within each open bracket.
    let mut open = vec![("", Vec::new())];
    let (mut last, mut faults) = ("", Vec::new());
    for line in source.lines() {
        let mut rest = line.split("//").next().unwrap().trim();
        while !rest.is_empty() {
            let (closer, operators) = open.last_mut().unwrap();
            let token = if rest.starts_with(*closer) && *closer == ">" { ">" } else { next(rest) };
            rest = rest[token.len()..].trim_start();
            let is_closing = token == *closer;
            if is_closing || ENDINGS.contains(&token) || ",;:={}".contains(token) {
                faults.extend((!may_mix(operators)).then_some(line.trim()));
                operators.clear();
                open.truncate(open.len() - usize::from(is_closing));
            } else if let Some(closer) = closer_of(token, last) {
                open.push((closer, Vec::new()));
            } else if !is_word(token) && ends_operand(last) {
                operators.push(token);
            }
            last = token;
        }
    }
    assert_eq!(open.len(), 1, "a bracket is left open");
    faults
}

fn may_mix(operators: &[&str]) -> bool {
    let is_shift_or_sum = |operators: &[&str]| match operators {
        [only] if SHIFTS.contains(only) => true,
        _ => operators.iter().all(|operator| ARITHMETIC.contains(operator)),
    };
    let is_comparison = |operators: &[&str]| {
        let sides = operators.split(|operator| RELATIONAL.contains(operator));
        sides.clone().count() <= 2 && sides.clone().all(is_shift_or_sum)
    };
    BITWISE.iter().any(|bitwise| operators.iter().all(|operator| operator == bitwise))
        || LOGICAL.iter().any(|joint| operators.split(|other| other == joint).all(is_comparison))
}

/// The token that `text` starts with. A word takes in its dots, so a member or a number is one.
fn next(text: &str) -> &str {
    let signs = [&ENDINGS[..], &LOGICAL, &SHIFTS, &RELATIONAL].concat();
    let is_number = text.starts_with(|first: char| first.is_ascii_digit());
    let ends_word = |&at: &usize| {
        let is_exponent = is_number && !text.starts_with("0x") && text[..at].ends_with('e');
        !is_word(&text[at..]) && !is_exponent
    };
    match signs.into_iter().find(|sign| text.starts_with(sign)) {
        Some(sign) => sign,
        None => &text[..(0..text.len()).find(ends_word).unwrap_or(text.len()).max(1)],
    }
}

fn is_word(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphanumeric() || "_.@".contains(first))
}

fn ends_operand(token: &str) -> bool {
    matches!(token, ")" | "]") || (is_word(token) && !OPENERS.contains(&token))
}

/// What closes `token`, if after `last` it opens a bracket.
fn closer_of(token: &str, last: &str) -> Option<&'static str> {
    let takes_template = matches!(last, "var" | "array" | "atomic" | "bitcast" | "ptr")
        || matches!(last.as_bytes(), [b'v', b'e', b'c', _] | [b'm', b'a', b't', _, b'x', _])
        || last.starts_with("texture_");
    match token {
        "(" => Some(")"),
        "[" => Some("]"),
        "<" if takes_template => Some(">"),
        _ => None,
    }
}

#[test]
fn only_what_the_grammar_forbids_is_found() {
    let is_found = |expression| !ill_mixed(&format!("let x = {expression};")).is_empty();
    for forbidden in [
        "u32((a & 3) | (b & 3) << 2u)",
        "w[g >> 8u & 224u]",
        "a & b | c",
        "a ^ b & c",
        "a & b + 1",
        "a & 1 == 0",
        "p & q && r",
        "p && q || r",
        "a << b + 1",
        "a * 2 >> b",
        "a << b << c",
        "a < b == p",
        "a == b != p",
        "f(a, vec2<u32>(b).x << 1u | c)",
        "a\n    << b | c",
    ] {
        assert!(is_found(forbidden), "{forbidden}");
    }
    for allowed in [
        "(a << 2u) | (b >> 1u) | ~c",
        "a & -b & !c",
        "a + b * c < d - 1e-6 && a << 1u != b && !p",
        "p || (q && r)",
        "select(a & 1, b | 2, c >= d)",
        "bitcast<vec2<u32>>(a) >> vec2(1u)",
        "u32(1e+3) << 2u",
        "a; a |= b << 2u; a >>= b + 1u // a | b & c",
        "a; if -a << b > c { return -a & b; }",
    ] {
        assert!(!is_found(allowed), "{allowed}");
    }
}
