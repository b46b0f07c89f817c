//! Random formulas, for the tests of both back ends.

/// The formula for `seed`. One that `is_whole` keeps to small whole numbers, so it must come out
/// exactly. Any other is smooth, so it must come out nearly.
pub(super) fn any_formula(seed: u64, is_whole: bool) -> String {
    let mut writer = Writer { state: seed, is_whole, names: vec!["a"] };
    let mut text = "field a = 1\nstate s of 7\nslider k = 2 in 0..9 step 1\n".to_owned();
    if is_whole {
        writer.names.extend(["s", "s", "s", "k", "x", "y", "z", "t", "width"]);
    }
    for name in ["p", "q"] {
        text += &format!("let {name} = {}\n", writer.value(2, false));
        writer.names.extend([name; 2]);
    }
    let start = if is_whole { "floor(random() * 20) - 9" } else { "2 * random() - 1" };
    text += &format!("start a = {start}\nstart s = floor(random() * 7)\n");
    let [a, s, shown] = [(); 3].map(|()| writer.value(3, false));
    match is_whole {
        true => text + &format!("next a = {a} % 101 - 50\nnext s = {s} % 9\nshow {shown} % 5"),
        false => text + &format!("next a = tanh({a})\nshow {s}, {shown}, a"),
    }
}

struct Writer {
    state: u64,
    is_whole: bool,
    names: Vec<&'static str>,
}

const WHOLE: &[&str] = &[
    "(A + A)",
    "(A - A)",
    "(A % 11 * (A % 13))",
    "(A % 5)",
    "(A % -3)",
    "floor(A / 3)",
    "floor(A / -7)",
    "floor(A / (1 + abs(A)))",
    "(A % (1 + abs(A)))",
    "(A % 5)^2",
    "(A % 3 - 1)^(A % 4)",
    "min(A, A)",
    "max(A, A, 2)",
    "clamp(A, 1, 4)",
    "if(A, A, A)",
    "(A < A)",
    "(A >= A)",
    "(A == A)",
    "(A != 3)",
    "(A and A)",
    "(A or A)",
    "(not A)",
    "-A",
    "abs(A)",
    "round(A / 2)",
    "(A * 6 / 3)",
];
const WHOLE_GATHERS: &[&str] = &[
    "sum(N)",
    "sum(N % 2)",
    "sum(N == own.s)",
    "(sum(N % 7, SHAPE) % 97)",
    "laplace(N)",
    "near(N, 1, -2, 1)",
    "near(N, -k, 40)",
    "(sum(s, SHAPE) % 97)",
    "sum(s == own.s, diamond(k))",
    "sum(N > 1, ball(1.5))",
];
const SMOOTH: &[&str] = &[
    "(A + A)",
    "(A - 0.3 * A)",
    "(tanh(A) * A)",
    "(A / (1 + abs(A)))",
    "sin(A)",
    "cos(A)",
    "exp(-abs(A))",
    "sqrt(1 + abs(A))",
    "log(1 + abs(A))",
    "(1 + abs(tanh(A)))^tanh(A)",
    "min(A, A)",
    "mix(A, A, 0.25)",
    "(random() - A)",
    "if(s > 3, A, A)",
];
const SMOOTH_GATHERS: &[&str] = &[
    "mean(N, SHAPE)",
    "(laplace(N) / 8)",
    "near(N, 2, 1, -1)",
    "blur(N, 1.5, 2 - r)",
    "blur(a, 5, 1 - r)",
    "blur(a, 2 * k, exp(-r^2) - 0.1)",
    "blur(N, 3, 1 / r)",
    "blur(tanh(a * a), 7, r < 0.8)",
];
const SHAPES: &[&str] =
    &["cube(1)", "cube(k)", "cube(3)", "diamond(4)", "ball(2.5)", "ball(2 * k)"];

impl Writer {
    fn below(&mut self, end: usize) -> usize {
        self.state =
            self.state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(0x1405_7b7e_f767_814f);
        (self.state >> 33) as usize % end
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.below(choices.len())]
    }

    /// In a form, `A` is any value, and `N` any value of a neighbour.
    fn value(&mut self, depth: u32, is_gathered: bool) -> String {
        let form = match (self.below(10), self.is_whole) {
            (0, _) if depth == 0 => return self.pick(&["1", "2", "5"]).to_owned(),
            (choice, _) if depth == 0 || choice == 0 => {
                let own = if is_gathered && self.below(4) == 0 { "own." } else { "" };
                return format!("{own}{}", self.pick(&self.names.clone()));
            }
            (1..4, true) => self.pick(WHOLE_GATHERS),
            (1..4, false) => self.pick(SMOOTH_GATHERS),
            (_, true) => self.pick(WHOLE),
            (_, false) => self.pick(SMOOTH),
        };
        let form = form.replace("SHAPE", self.pick(SHAPES));
        let written = form.chars().map(|mark| match mark {
            'A' => format!("({})", self.value(depth - 1, is_gathered)),
            'N' => format!("({})", self.value(depth - 1, true)),
            _ => mark.to_string(),
        });
        written.collect()
    }
}
