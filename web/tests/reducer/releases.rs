//! One pair of releases and one image, wherever they are shown.

use corefile_web::action::{Change, Side};
use corefile_web::analysis::Outcome;
use corefile_web::controls::Control;
use corefile_web::examples::EXAMPLES;
use corefile_web::state::State;
use corefile_web::summary::{Tone, banner};
use corefile_web::{action::Action, export};

use crate::support::*;

/// The releases and the image, once it is certain that the report and the runbook have the same.
fn agreed(state: &State) -> (&'static str, &'static str, Option<String>) {
    let state = state.clone().apply(Action::Set(Control::Platform, 1));
    let (analysis, plan) = (state.analysis().unwrap(), &state.plan.as_deref().unwrap().as_ref().unwrap().plan);
    let (report, image) = (&analysis.report, &analysis.settled.image);
    assert_eq!((report.from, report.to, image), (Some(plan.from), plan.to, &plan.image));
    assert_eq!((state.release(Side::From), state.release(Side::To)), (report.from, Some(report.to)));
    assert!(image.iter().all(|image| export::markdown(&state, analysis).contains(&format!("Image: `{image}`"))));
    (plan.from.version(), plan.to.version(), image.clone())
}

#[test]
fn the_fix_writes_the_image_that_the_banner_names() {
    let pasted = state(MANIFEST, "", "1.11.3");
    let target = "mirror.example/dns/coredns:v1.11.3";
    for given in [
        Change::Image("mirror.example/dns/coredns:v1.6.2".into()),
        Change::Pick(Side::From, "mirror.example/dns/coredns:v1.6.2".into()),
        Change::Pick(Side::To, target.into()),
    ] {
        let state = choose(pasted.clone().apply(given), "change the image", true);
        assert_eq!(agreed(&state).2.as_deref(), Some(target));
        assert!(output(&state).contains(&format!("image: {target}")), "{}", output(&state));
    }
}

#[test]
fn each_example_names_the_image_of_its_platform() {
    for example in &EXAMPLES {
        agreed(&whole(example.work()));
    }
    assert_eq!(agreed(&whole(example("EKS").work())).2, None);
    assert_eq!(agreed(&whole(example("Authoritative").work())).2.as_deref(), Some("docker.io/coredns/coredns:1.15.0"));
}

#[test]
fn an_image_that_was_typed_leaves_nothing_behind() {
    let before = whole(example("Old kubeadm").work());
    let eks = before
        .clone()
        .apply(Change::Image("602401143452.dkr.ecr.us-west-2.amazonaws.com/eks/coredns:v1.8.7-eksbuild.4".into()));
    assert_eq!(agreed(&eks), ("1.8.7", "1.15.0", None));
    let mirror = eks.apply(Change::Image("mirror.example/coredns:1.9.3".into()));
    assert_eq!(agreed(&mirror), ("1.9.3", "1.15.0", Some("mirror.example/coredns:1.15.0".into())));
    assert_eq!(mirror.apply(Change::Image(String::new())).work, before.work);
}

#[test]
fn an_image_that_cannot_be_pulled_or_read_is_not_offered() {
    let before = state(PROXY, "1.3.1", "1.11.3");
    for change in
        [Change::Pick(Side::To, "registry.k8s.io/coredns/coredns:1.11.4".into()), Change::Image("a b:".into())]
    {
        let state = before.clone().apply(change);
        let banner = banner(&state, state.report().unwrap());
        assert_eq!((state.settled().unwrap().image.as_deref(), banner.tone), (None, Tone::Bad));
        assert!(banner.worst.unwrap().code.starts_with("image-"));
    }
}

#[test]
fn kubernetes_versions_give_the_releases_of_the_platform_whichever_is_picked_first() {
    let changes = || {
        [
            Change::Platform("eks".into()),
            Change::PickKubernetes(Side::From, "1.29".into()),
            Change::PickKubernetes(Side::To, "1.33".into()),
        ]
    };
    let mut options = corefile_migrate::cluster::PlanOptions::default();
    (options.platform, options.from_kubernetes, options.to_kubernetes) =
        ("eks".into(), Some("1.29".into()), Some("1.33".into()));
    let command = corefile_migrate::cluster::plan(PROXY, &options).unwrap();
    assert_ne!(command.to.version(), "1.12.0", "that is kubeadm's");
    let before = state(PROXY, "1.3.1", "1.9.3");
    for state in [
        changes().into_iter().fold(before.clone(), State::apply),
        changes().into_iter().rev().fold(before, State::apply),
    ] {
        assert_eq!(agreed(&state), (command.from.version(), command.to.version(), command.image.clone()));
    }
}

#[test]
fn what_is_no_release_is_explained_and_not_answered_for_another() {
    for (side, typed, hint) in [
        (Side::To, "1.30.5", "CoreDNS 1.11.3"),
        (Side::From, "v1.29.0", "CoreDNS 1.11.1"),
        (Side::To, "2.0.0", "the latest is"),
        (Side::To, "banana", "banana"),
    ] {
        let state = state(PROXY, "1.2.6", "1.14.7").apply(Change::Pick(side, typed.into()));
        assert!(
            matches!(&*state.outcome, Outcome::Refused(why) if why.contains(typed) && why.contains(hint)),
            "{typed}"
        );
        assert_eq!((state.release(side), &*state.work.text), (None, PROXY));
    }
}

#[test]
fn no_official_image_is_named_for_an_external_plugin() {
    let state = state(". {\n    redisc 60\n}\n", "1.9.3", "1.11.3");
    assert_eq!(agreed(&state).2, None);
    let own = state.apply(Change::Image("corp.example/dns/coredns:1.9.3".into()));
    assert_eq!(agreed(&own).2.as_deref(), Some("corp.example/dns/coredns:1.11.3"));
}

#[test]
fn a_paste_keeps_the_platform_that_the_user_chose_and_ends_an_examples() {
    let example = reloaded(&whole(example("EKS").work()));
    assert_eq!(example.clone().apply(pasted(PROXY)).work.platform, "");
    assert_eq!(example.apply(Change::Platform("k3s".into())).apply(pasted(PROXY)).work.platform, "k3s");
}

#[test]
fn no_fix_names_an_image_while_the_users_own_cannot_be_read() {
    let state = state(MANIFEST, "", "1.11.3").apply(Change::Image("other.example/coredns:v1.6.2 x".into()));
    assert!(!export::markdown(&state, state.analysis().unwrap()).contains("coredns:v1.11.3"));
}
