//! Starts one release on one Corefile, and sees how it goes.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use corefile_migrate::{Release, Releases};

use crate::kubernetes::Api;
use crate::outcome::{Kind, Outcome};
use crate::sandbox::{self, Sandbox};
use crate::{fixtures, guard};

const POLL: Duration = Duration::from_millis(60);
/// How long a server must stay up. Goroutines started during setup panic within moments.
const SETTLE: Duration = Duration::from_millis(150);
/// `health` first checks itself, and `loop` first gives up, after about a second.
const SETTLE_WITH_TIMERS: Duration = Duration::from_millis(1500);
/// Twice the time that `kubernetes` waits for its API.
const PATIENCE: Duration = Duration::from_secs(10);
/// Processor time, in hundredths of a second, after which a start counts as hung. A start takes under ten.
const SPIN: u64 = 100;

/// The Go runtime starts faster with one thread and a lazy collector. Datadog's tracer must not look for a cloud.
const ENVIRONMENT: [(&str, &str); 7] = [
    ("GOMAXPROCS", "1"),
    ("GOGC", "800"),
    ("DD_HOSTNAME", "localhost"),
    ("DD_CLIENT_HOSTNAME_ENABLED", "false"),
    ("DD_INSTRUMENTATION_TELEMETRY_ENABLED", "false"),
    ("DD_REMOTE_CONFIGURATION_ENABLED", "false"),
    ("DD_TRACE_STARTUP_LOGS", "false"),
];

/// A folder of CoreDNS binaries, each named by its release.
pub struct Binaries {
    pub folder: PathBuf,
}

impl Binaries {
    pub fn releases(&self) -> Releases {
        let present = Releases::ALL.iter().filter(|release| self.folder.join(release.version()).is_file());
        present.fold(Releases::NONE, |all, release| all | release.into())
    }

    /// Starts `corefile` in a sandbox of its own, and stops it again.
    pub fn try_start(&self, release: Release, corefile: &str) -> Result<Outcome> {
        sandbox::isolated(&self.folder, |sandbox| Server::spawn(sandbox, release, corefile)?.outcome())
    }
}

/// A CoreDNS process. It ends when this is dropped.
pub struct Server {
    process: Child,
    log: PathBuf,
    settle: Duration,
    _api: Option<Api>,
}

impl Server {
    /// Several servers may share a sandbox, if each has its outcome before the next is spawned.
    pub fn spawn(_: &Sandbox, release: Release, corefile: &str) -> Result<Self> {
        guard::admit(corefile)?;
        let api = corefile.contains("kubernetes").then(Api::start).transpose()?;
        fs::write("Corefile", corefile)?;
        let log = (0..).map(|count| PathBuf::from(format!("{count}.log"))).find(|log| !log.exists());
        let log = log.context("no name for the log")?;
        let output = File::create(&log)?;
        let process = Command::new(Path::new(sandbox::BINARIES).join(release.version()))
            .env_clear()
            .envs(ENVIRONMENT)
            .envs(fixtures::VARIABLES)
            .stdin(Stdio::null())
            .stdout(output.try_clone()?)
            .stderr(output)
            .spawn()
            .with_context(|| format!("cannot run the binary of {release}"))?;
        let has_timers = corefile.split_whitespace().any(|word| word == "health" || word == "loop");
        Ok(Self { process, log, settle: if has_timers { SETTLE_WITH_TIMERS } else { SETTLE }, _api: api })
    }

    /// Waits until the server is up for good, or is not going to be.
    ///
    /// Only time that it spends idle counts, so that a busy machine changes no outcome.
    pub fn outcome(&mut self) -> Result<Outcome> {
        let (mut idle, mut banner) = (Duration::ZERO, false);
        loop {
            let began = Instant::now();
            sleep(POLL);
            let exited = self.process.try_wait()?.is_some();
            let output = String::from_utf8_lossy(&fs::read(&self.log)?).into_owned();
            if !banner && output.contains("CoreDNS-") {
                (idle, banner) = (Duration::ZERO, true);
            }
            if exited {
                return Ok(Outcome::of_exit(&output, banner));
            }
            let (busy, ticks) = self.activity()?;
            if !busy {
                idle += began.elapsed().min(POLL);
            }
            match banner {
                true if idle >= self.settle || ticks >= 3 * SPIN => return Ok(Outcome::new(Kind::Started)),
                false if idle >= PATIENCE => return Ok(Outcome::new(Kind::Slow)),
                false if ticks >= SPIN => return Ok(Outcome::new(Kind::Hung)),
                _ => {}
            }
        }
    }

    /// Whether any thread is doing more than sleeping, and the processor time that all have used.
    fn activity(&self) -> Result<(bool, u64)> {
        let (mut busy, mut ticks) = (false, 0);
        for thread in fs::read_dir(format!("/proc/{}/task", self.process.id()))?.flatten() {
            let stat = fs::read_to_string(thread.path().join("stat")).unwrap_or_default();
            // The fields after the name, as in proc_pid_stat(5): the state first, user and system time 12th and 13th.
            let fields: Vec<_> = stat.rsplit(')').next().unwrap_or_default().split_whitespace().collect();
            busy |= fields.first() != Some(&"S");
            ticks += fields.iter().skip(11).take(2).filter_map(|field| field.parse::<u64>().ok()).sum::<u64>();
        }
        Ok((busy, ticks))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
