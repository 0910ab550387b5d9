use corefile_web::action::{Action, Change, Edit, Side};
use corefile_web::examples::{EXAMPLES, Example};
use corefile_web::later::Later;
use corefile_web::share;
use corefile_web::state::State;
use corefile_web::work::Work;

pub const PROXY: &str = ". {\n    proxy . 192.0.2.1\n}\n";
pub const MANIFEST: &str = include_str!("../../../tests/browser/fixtures/manifest.yaml");

pub fn whole(work: Work) -> State {
    State::new(work).apply(Action::Loaded(Some(Later::NATIVE)))
}

pub fn state(text: &str, from: &str, to: &str) -> State {
    whole(Work { text: text.into(), from: from.into(), to: to.into(), ..Work::default() })
}

pub fn example(title: &str) -> &'static Example {
    EXAMPLES.iter().find(|example| example.title.contains(title)).unwrap()
}

pub fn reloaded(state: &State) -> State {
    whole(share::decode(&share::encode(&state.work)).unwrap())
}

pub fn output(state: &State) -> &str {
    state.report().unwrap().output.as_deref().unwrap()
}

pub fn release(state: &State, side: Side) -> &'static str {
    state.release(side).unwrap().version()
}

pub fn typed(text: &str) -> Change {
    Change::Edit(text.into(), Edit::First)
}

pub fn pasted(text: &str) -> Change {
    Change::Edit(text.into(), Edit::Replace)
}

pub fn open(files: &[(&str, &str)]) -> Change {
    Change::Open(files.iter().map(|&(name, text)| (name.into(), text.into())).collect())
}

/// Switches the last fix whose message has `word`.
pub fn choose(state: State, word: &str, apply: bool) -> State {
    let findings = &state.report().unwrap().findings;
    let id = findings.iter().rfind(|it| it.fix.is_some() && it.message.contains(word)).expect(word).id.clone();
    state.apply(Change::Choose(id, apply))
}
