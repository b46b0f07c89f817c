//! What Bert Chan's programs copy and save.

use cellarium_engine::Universe;

use crate::{later, try_open, universe};

const PARAMS: &str = r#""R":5,"T":10,"b":"1,1/3","m":0.3,"s":0.05,"kn":2,"gn":1"#;

fn entry(params: &str, cells: &str) -> String {
    format!(r#"{{"code":"T1","name":"Blob","cname":"","params":{params},"cells":{cells}}}"#)
}

fn saved(rule: &str, code: &str) -> String {
    format!("#N T1 - Blob \nx = 2, y = 2, rule = Lenia({rule})\n{code}\n")
}

fn values(world: &Universe) -> Vec<f32> {
    world.continuous().unwrap().cells().cut_out(world.census().bounds().unwrap()).cells().to_vec()
}

#[test]
fn every_form_of_a_creature_gives_the_same_world() {
    let params = format!("{{{PARAMS}}}");
    let one_kernel =
        format!(r#"[{{{},"h":0.5,"r":0.5,"c":[0,0]}}]"#, PARAMS.replace("\"R\":5", "\"R\":10"));
    let settings = "R=5,T=10,b=[1,1/3],m=0.3,s=0.05,kn=2,gn=1";
    for (code, rows) in [("pAyO$.A!", r#"["pAyO$", ".A!"]"#), ("pA$yO%.A!", r#"["pA$yO%", ".A!"]"#)]
    {
        let whole = entry(&params, &format!("{code:?}"));
        for text in [
            format!("{whole},\n"),
            format!("\"stable\",\n{whole},\n\"others\",\n"),
            format!("```json\n{whole},\n```"),
            entry(&params, rows),
            entry(&params.replace(":2,", ":2.0,"), rows),
            entry(&one_kernel, &format!("[{code:?}]")),
            entry(&one_kernel, &format!("[{rows}]")),
            saved(settings, &code.replace('$', "$\n")),
            saved(&format!("{{{settings},h=1,r=1,c=[0, 0]}}"), code),
        ] {
            let (pattern, world, _) =
                try_open(&text).unwrap_or_else(|error| panic!("{text}: {error}"));
            assert_eq!((world, pattern.name.as_str()), (universe(&whole), "Blob"), "{text}");
        }
    }
}

#[test]
fn the_line_of_the_web_page_gives_its_rule_and_values() {
    for cells in ["(zip)ñ1/.À", "0.5,1/,0.01", "0.5\t1\n0\t0.01", "[0.5,1;0,0.01]"] {
        let world = universe(&format!("R=5;k=bump4(1,1/3);d=gaus(0.3,0.05)*0.1;cells={cells}"));
        assert_eq!(
            world.rule().to_string(),
            "lenia R=5 T=10 m=0.3 s=0.05 b=1,1/3 kernel=exponential growth=exponential"
        );
        assert_eq!(values(&world), [0.5, 1.0, 0.0, 0.01], "{cells}");
    }
    let doubled = universe("R=5;k=quad4();d=quad4(0.3,0.05)*0.5;cells=(zip2)1-Á.ñ");
    assert_eq!(values(&doubled), [1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.5, 0.5].repeat(2));
}

#[test]
fn a_creature_of_several_kernels_and_channels_opens_as_a_formula() {
    let kernels = format!(r#"[{{{PARAMS},"h":0.5,"c":[0,0]}}, {{{PARAMS},"h":1,"c":[0,1]}}]"#);
    let settings = "R=5,T=10,b=[1,1/3],m=0.3,s=0.05,kn=2,gn=1";
    let settings = format!("{{{settings},h=0.5,c=[0, 0]}}, {{{settings},h=1,c=[0, 1]}}");
    let world = universe(&entry(&kernels, r#"["yO$yO!", "$yO!"]"#));
    let sums = |world: &Universe| Vec::from_iter(world.formula().unwrap().sums().map(|it| it.1));
    assert_eq!(sums(&world), [2.0, 1.0]);
    assert_eq!(universe(&saved(&settings, "yO$yO!\n$yO!")), world);
    // So few cells are far from the growth's peak, and each channel shrinks by a whole step.
    let [first, second] = sums(&later(1, world))[..] else { panic!() };
    assert!((first - 1.8).abs() < 1e-5 && (second - 0.9).abs() < 1e-5, "{first} {second}");
}

#[test]
fn what_cannot_be_run_is_refused_by_cause() {
    let (params, settings) = (format!("{{{PARAMS}}}"), "{R=5,T=10,b=[1],m=0.3,s=0.05}");
    let whole = entry(&params, r#""A!""#);
    for (text, cause) in [
        (format!("{whole},\n{whole},\n"), "list of 2 creatures"),
        (whole[..whole.len() - 3].to_owned(), "cut short"),
        (entry(r#"[{"rings": [], "R": 5}]"#, r#"["A!"]"#), "rings"),
        (entry(&format!(r#"[{{{PARAMS},"c":[0,2]}}]"#), r#"["A!", "B!"]"#), "channel"),
        (saved(settings, "A$A"), "cut short"),
        (
            "<Channel i=0>\n0.5,1\n</Channel>\n<Channel i=1>\n1,0.5\n</Channel>".into(),
            "second channel",
        ),
        ("R=5;k=trap1/5();d=gaus(0.3,0.05)*0.1;cells=1".into(), "kernels"),
        ("R=5;k=quad4();d=gaus(0.3,0.05)*0.1;cells=(zip)999999999.1".into(), "limit"),
    ] {
        let error = try_open(&text).expect_err(&text).to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}
