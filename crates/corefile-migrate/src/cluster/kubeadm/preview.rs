//! What one version of kubeadm does with a Corefile and an image: its two checks, then its addon phase.

use crate::cluster::kubeadm_library::{self, Library, Line, Notice, Unknown, crash, outline};
use crate::cluster::text::shown;
use crate::cluster::types::{Fate, Preflight};
use crate::cluster::versions::KubernetesVersion;
use crate::error::Error;
use crate::image::Image;
use crate::image::facts::after_flat_path;
use crate::release::{Release, Releases};

pub const UNSUPPORTED: &str = "CoreDNSUnsupportedPlugins";
pub const MIGRATION: &str = "CoreDNSMigration";

/// kubeadm repeats each notice for every release on the way. The preview gives each once, and no more than this many.
const MAX_NOTICES: usize = 30;

pub struct Preview {
    pub checks: Vec<Preflight>,
    /// What the addon phase does once the checks pass or are ignored.
    pub fate: Fate,
    /// Why the library cannot step from the installed version to kubeadm's own.
    pub version_error: Option<Error>,
    /// Why a migration that kubeadm starts fails, whereupon it keeps the Deployment too.
    pub migration_error: Option<Error>,
    /// The plugins and options that the first check names, each once.
    pub unsupported: Vec<String>,
}

/// The version that kubeadm reads from an image, `v` and all.
pub fn installed_version(image: &Image, kubeadm: KubernetesVersion) -> String {
    let reference = image.reference;
    if kubeadm.understands_digests() {
        return reference.tag.unwrap_or_default().into();
    }
    let whole = reference.pullable();
    whole.rsplit_once(':').map_or("", |(_, after_last_colon)| after_last_colon).into()
}

/// The tag under which kubeadm itself asks for `release`.
pub fn stock_tag(release: Release) -> String {
    [if after_flat_path(release) { "v" } else { "" }, release.version()].concat()
}

impl Preview {
    /// An empty `corefile` stands for kubeadm's default.
    pub fn new(kubeadm: KubernetesVersion, tag: &str, corefile: &str) -> Self {
        let mut preview = Self {
            checks: Vec::new(),
            fate: if kubeadm.known { Fate::Kept } else { Fate::Unknown },
            version_error: None,
            migration_error: None,
            unsupported: Vec::new(),
        };
        let (true, Some(library)) = (kubeadm.known, kubeadm.library.map(Library)) else { return preview };
        let installed = if kubeadm.minor >= 21 { tag.trim_start_matches('v') } else { tag };
        let path = kubeadm_library::path(library.versions(), installed, kubeadm.coredns.version());
        let parsed = outline(corefile).ok_or_else(crash);
        let servers = parsed.as_deref().unwrap_or_default();
        let moves = installed != kubeadm.coredns.version();

        // From 1.18 to 1.26 the first check looks at the installed release, and not at those on the way.
        let tested = match kubeadm.minor {
            ..=16 | 27.. => path.clone(),
            17 if moves => path.clone(),
            _ => kubeadm_library::path(library.versions(), installed, installed)
                .map(|_| Release::named(installed).map_or(Releases::NONE, Releases::from)),
        };
        let unsupported = match (tested, &parsed) {
            (Err(error), _) => Err(error.to_string()),
            (Ok(releases), Err(error)) if !releases.is_empty() => Err(error.to_string()),
            (Ok(releases), _) => preview.look_for_unsupported(kubeadm, library, servers, releases),
        };
        let migration = path.clone().and_then(|path| match &parsed {
            Err(error) if moves => Err(error.clone()),
            _ => library.try_migration(servers, path),
        });
        let refused = migration.clone().map_err(|error| format!("CoreDNS will not be upgraded: {error}"));
        let passed = |otherwise| {
            if moves || kubeadm.minor < 27 {
                otherwise
            } else {
                "The CoreDNS version does not change, so nothing is checked."
            }
        };
        preview.checks = vec![
            Preflight::new(
                UNSUPPORTED,
                passed("kubeadm's library knows every plugin and option in the file."),
                unsupported,
            ),
            Preflight::new(MIGRATION, passed("kubeadm's library can migrate from the installed version."), refused),
        ];

        // The migration itself is handed the tag with its `v` still on.
        let migration = migration.and_then(|()| library.check_upgrade(tag, kubeadm.coredns.version()));
        // Before 1.19 it migrates every file that is not a default, without asking whether it must.
        let migrates = kubeadm.minor < 19 || path.as_ref().is_ok_and(|path| library.wants_to_migrate(servers, *path));
        preview.fate = if path.is_err() && !installed.is_empty() && kubeadm.minor >= 19 {
            Fate::Blocked
        } else if parsed.is_ok() && library.takes_for_default(servers) {
            Fate::Overwritten
        } else if migrates && migration.is_ok() {
            Fate::Migrated
        } else {
            Fate::Kept
        };
        if migrates && preview.fate == Fate::Kept {
            preview.migration_error = migration.err();
        }
        preview.version_error = path.err();
        preview
    }

    pub fn failed_checks(&self) -> Vec<&'static str> {
        self.checks.iter().filter(|check| !check.passes).map(|check| check.name).collect()
    }

    fn look_for_unsupported(
        &mut self,
        kubeadm: KubernetesVersion,
        library: Library,
        servers: &[Line],
        releases: Releases,
    ) -> Result<(), String> {
        let (mut notices, mut left_out) = (Vec::new(), false);
        for Unknown { plugin, option, releases } in library.unknown(servers, releases) {
            let (plugin, option) = (shown(&plugin), option.as_deref().map(shown));
            let name =
                option.as_ref().map_or_else(|| format!("`{plugin}`"), |option| format!("`{option}` in `{plugin}`"));
            let Some(release) = releases.first() else { continue };
            if notices.len() >= MAX_NOTICES || self.unsupported.contains(&name) {
                left_out = true;
                continue;
            }
            left_out |= Some(release) != releases.last();
            self.unsupported.push(name);
            notices.push(Notice { plugin, option, release }.to_string());
        }
        if notices.is_empty() {
            return Ok(());
        }
        if kubeadm.minor < 18 {
            return Err("there are unsupported plugins in the CoreDNS Corefile".into());
        }
        let more = if left_out { " …" } else { "" };
        Err(format!("CoreDNS cannot migrate the following plugins:\n[{}{more}]", notices.join(" ")))
    }
}
