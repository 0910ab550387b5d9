//! Points a Corefile that was written for the outside world at the sandbox, leaving its shape as it is.

use corefile_syntax::{Edit, Word, apply, words};

use crate::case::Case;
use crate::{guard, kubernetes};

const CERTIFICATES: &[&str] = &["cert.pem", "key.pem", "cert.pem"];

/// The fixtures that stand in for the first arguments of a line.
const FILES: [(&str, &[&str]); 6] = [
    ("file", &["db.example.org"]),
    ("sign", &["db.example.org"]),
    ("geoip", &["city.mmdb"]),
    ("kubeconfig", &["kubeconfig", "test"]),
    ("key", &["file", "Kexample.org"]),
    ("tls", CERTIFICATES),
];

pub fn localise(corefile: &str) -> Case {
    let addresses = guard::foreign_addresses(corefile).into_iter();
    let addresses: Vec<_> = addresses.map(|span| Edit::new(span.clone(), on_loopback(&corefile[span]))).collect();
    let corefile = apply(corefile, &addresses).expect("addresses do not overlap");

    let words = words(&corefile, 0);
    let mut edits = Vec::new();
    let starts = (0..words.len()).filter(|&index| index == 0 || !words[index].continues(&words[index - 1]));
    for directive in starts.map(|index| guard::directive(&words[index..])) {
        edits.extend(fixtures(directive));
        edits.extend(endpoint(directive));
    }
    // The sandbox's resolver is on port 53, where `loop` would find the server itself.
    let resolvers = words.iter().filter(|word| word.is("/etc/resolv.conf") && words.iter().any(|word| word.is("loop")));
    edits.extend(resolvers.map(|word| Edit::new(word.span(), "127.0.0.1:5300")));
    edits.sort_by_key(|edit| edit.span.start);
    Case::without_layout(&apply(&corefile, &edits).expect("each edit has a word of its own"))
}

/// Keeps different IPv4 addresses apart. IPv6 has only one address on loopback.
fn on_loopback(address: &str) -> String {
    match address.split('.').collect::<Vec<_>>()[..] {
        [first, _, third, fourth] => format!("127.{first}.{third}.{fourth}"),
        _ => "::1".into(),
    }
}

fn fixtures(directive: &[Word]) -> Vec<Edit> {
    let args: Vec<_> = directive[1..].iter().take_while(|word| !word.is("{") && !word.is("}")).collect();
    let (args, files) = match (&*directive[0].value, &args[..]) {
        ("protocol", [grpc, rest @ ..]) if grpc.is("grpc") && !rest.iter().any(|word| word.is("insecure")) => {
            (rest, CERTIFICATES)
        }
        (name, args) => (args, FILES.iter().find(|(known, _)| *known == name).map_or(&[][..], |(_, files)| files)),
    };
    args.iter().zip(files).map(|(word, file)| Edit::new(word.span(), *file)).collect()
}

/// Gives a client plugin the sandbox's server.
fn endpoint(directive: &[Word]) -> Option<Edit> {
    let address = match &*directive[0].value {
        "kubernetes" if !directive.iter().any(|word| word.is("kubeconfig")) => kubernetes::ADDRESS,
        "etcd" => "127.0.0.1:2379",
        _ => return None,
    };
    if let Some(pair) = directive.windows(2).find(|pair| pair[0].is("endpoint")) {
        return Some(Edit::new(pair[1].span(), format!("http://{address}")));
    }
    let (line, open) = (format!("\nendpoint http://{address}\n"), directive.iter().find(|word| word.is("{")));
    let end = open.or(directive.last())?.span().end;
    Some(Edit::new(end..end, if open.is_some() { line } else { format!(" {{{line}}}") }))
}
