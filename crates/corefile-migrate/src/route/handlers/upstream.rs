//! `forward`, `grpc` and `proxy`: a zone less its exceptions, and upstreams.

use crate::catalog::facts;
use crate::route::name::shown;
use crate::route::path::{Reply, Upstreams};
use crate::route::stage::{Stage, option, values};
use crate::route::walk::{Flow, Walk};
use crate::route::zones::{Fit, Reader, Zones};

pub struct Upstream<'m> {
    pub except: Zones<'m>,
    /// The replies that send the query on to the next line of the same plugin.
    handed_on: Vec<&'m str>,
}

impl<'m> Upstream<'m> {
    pub fn read(stage: &Stage<'m>, reader: Reader) -> Self {
        let has = |name| option(stage.directive, stage.plugin, name, reader).is_some();
        let arguments = |name| stage.directive.lines(name).flat_map(|line| values(&line[1..]));
        let except = match facts::EXCEPT_LINES_DIFFER.releases.contains(reader.release) {
            true => Zones::read(arguments("except"), reader),
            false => {
                Zones::read(stage.directive.lines("except").last().into_iter().flat_map(|it| values(&it[1..])), reader)
            }
        };
        let mut handed_on: Vec<&str> = if has("next") { arguments("next").collect() } else { Vec::new() };
        if has("next_on_nodata") {
            handed_on.push("without records");
        }
        Self { except, handed_on }
    }

    pub fn serve(&self, stage: &Stage<'m>, zone: &str, walk: &mut Walk<'_, 'm>) -> Flow {
        let (at, name) = (stage.mark(), stage.plugin.name);
        // The zone's own name is never excepted.
        let exception = if walk.question.name == zone { Fit::Outside } else { self.except.fit(&walk.question.name) };
        if let Fit::Inside(excepted) = exception {
            walk.say(at, &|| format!("`except` leaves out `{}`.", shown(excepted)));
            return Flow::NextLine;
        }
        walk.say(at, &|| format!("The name is in its zone `{}`, so it asks its upstreams.", shown(zone)));
        walk.reply(at, Reply::Upstreams(Upstreams(stage.directive.args().get(1..).unwrap_or_default())));
        if let Fit::Unknown(variable) = exception {
            walk.go_on_if(&|| format!("the exception `{variable}` holds the name"));
        } else if stage.directive.incomplete {
            walk.go_on_if(&|| format!("an unseen line makes `{name}` pass the query on"));
        } else if !self.handed_on.is_empty() && stage.next.is_some_and(|next| next.name == name) {
            let upstream = stage.directive.args().get(1).map_or("", |word| &word.value);
            walk.go_on_if(&|| format!("`{upstream}` replies {}", self.handed_on.join(" or ")));
        } else if stage.next.is_some() && stage.falls_through(&walk.question.name) {
            walk.go_on_if(&|| format!("the upstreams of `{name}` fail or reply NXDOMAIN"));
        } else {
            return Flow::Ended;
        }
        Flow::NextLine
    }
}
