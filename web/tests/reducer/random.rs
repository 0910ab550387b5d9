//! What holds after any sequence of actions.

use corefile_web::action::{Action, Change, Side};
use corefile_web::analysis::is_applied;
use corefile_web::examples::EXAMPLES;
use corefile_web::state::State;
use corefile_web::work::Work;
use fastrand::Rng;

use crate::support::*;

const LINES: &[&str] = &[
    "\n",
    "# note\n",
    "\"\n",
    "    proxy . 192.0.2.9\n",
    "    import conf.d/*.conf\n",
    "    view a {\n        expr true\n    }\n",
    "    federation {\n        a a.example\n    }\n",
];
const RELEASES: &[&str] = &["", "1.2.6", "1.6.2", "1.9.3", "1.11.3", "1.30.5", "mirror.example/coredns:1.8.4"];

fn any<'a>(random: &mut Rng, values: &[&'a str]) -> &'a str {
    values[random.usize(..values.len())]
}

fn edited(random: &mut Rng, text: &str) -> String {
    let mut lines: Vec<String> = text.split_inclusive('\n').map(String::from).collect();
    let at = random.usize(..=lines.len());
    match (random.u8(..3), lines.get_mut(at)) {
        (0, Some(line)) => line.clear(),
        (1, Some(line)) => *line = line.replacen('\n', "0\n", 1),
        _ => lines.insert(at, any(random, LINES).into()),
    }
    lines.concat()
}

fn action(random: &mut Rng, state: &State) -> Action {
    let (side, text) = (if random.bool() { Side::From } else { Side::To }, state.work.text_of(state.shown_file));
    let file = random.choice(0..state.work.files.len());
    let fixes: Vec<_> = state.report().iter().flat_map(|it| &it.findings).filter(|it| it.fix.is_some()).collect();
    let change = match (random.u8(..30), file, random.choice(fixes)) {
        (0, ..) => Change::Load(random.choice(&EXAMPLES).unwrap()),
        (1, ..) => pasted(&edited(random, text)),
        (2, ..) => Change::Pick(side, any(random, RELEASES).into()),
        (3, ..) => Change::PickKubernetes(side, any(random, &["", "1.18", "1.31"]).into()),
        (4, ..) => Change::Image(any(random, &["", "a b", "mirror.example/coredns:1.3.1"]).into()),
        (5, ..) => Change::Platform(any(random, &["", "eks", "docker"]).into()),
        (6, ..) => random.choice([Change::Swap, Change::NewFile, Change::Clear]).unwrap(),
        (7, ..) => Change::Deprecations(random.bool()),
        (8, ..) => Change::Defaults(random.bool()),
        (9, ..) => Change::Open(vec![(
            any(random, &["a.conf", "conf.d/b.conf"]).into(),
            b"# \xfc\nproxy . 192.0.2.7\n".into(),
        )]),
        (10, Some(index), _) => random.choice([Change::RemoveFile(index), Change::MakeMain(index)]).unwrap(),
        (11, ..) => Change::RenameFile(file, any(random, &["c.conf", "conf.d/d.conf"]).into()),
        (12, ..) => return Action::ShowFile(file.filter(|_| random.bool())),
        (13, ..) => return Action::Undo,
        (14, ..) => return Action::Redo,
        (15..22, _, Some(finding)) => Change::Choose(finding.id.clone(), !is_applied(finding)),
        _ => typed(&edited(random, text)),
    };
    change.into()
}

/// Each choice as what it is about: its code, its answer, and its line from its column on.
fn subjects(work: &Work) -> Vec<(String, bool, String)> {
    let subject = |choice: &corefile_web::choices::Choice| {
        let parts: Vec<&str> = choice.id.split('+').next().unwrap().split(':').collect();
        let (text, place) = match parts[1..] {
            [line, column] => (&*work.text, [line, column]),
            [name, line, column] => {
                (&*work.files.iter().find(|file| file.name == name).expect(name).text, [line, column])
            }
            _ => panic!("{}", choice.id),
        };
        let [line, column] = place.map(|number| number.parse::<usize>().unwrap() - 1);
        (parts[0].to_owned(), choice.apply, text.lines().nth(line).unwrap().chars().skip(column).collect())
    };
    work.choices.iter().map(subject).collect()
}

#[test]
fn saving_restores_the_report_and_no_choice_outlives_its_text() {
    let (mut carried, mut ended) = (0, 0);
    for seed in 0..60 {
        let (mut random, mut state) = (Rng::with_seed(seed), State::new(example("Old kubeadm").work()));
        for step in 0..40 {
            let (action, before) = (action(&mut random, &state), state.clone());
            state = state.apply(action.clone());
            let restored = State::new(corefile_web::share::decode(&corefile_web::share::encode(&state.work)).unwrap());
            let answer = |state: &State| (state.work.clone(), state.report().cloned(), state.settled().cloned());
            assert_eq!(answer(&restored), answer(&state), "seed {seed}, step {step}");

            let Action::Change(change) = action else { continue };
            if state.work != before.work && !matches!(change, Change::Pick(..) | Change::Image(_)) {
                assert_eq!(state.clone().apply(Action::Undo).work, before.work, "seed {seed}, step {step}");
            }
            if !matches!(change, Change::Choose(..)) {
                let (old, new) = (subjects(&before.work), subjects(&state.work));
                assert!(new.iter().all(|subject| old.contains(subject)), "seed {seed}, step {step}: {old:?} {new:?}");
                carried += usize::from(old.len() == new.len() && state.work.choices != before.work.choices);
                ended += usize::from(new.len() < old.len());
            }
        }
    }
    assert!(carried > 20 && ended > 20, "{carried} choices moved, and {ended} ended");
}
