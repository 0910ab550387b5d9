//! Makes the namespaces.

use std::os::fd::AsRawFd;
use std::path::Path;
use std::{env, fs, thread};

use anyhow::{Context, Result};
use nix::mount::{MsFlags, mount};
use nix::sched::{CloneFlags, unshare};
use nix::sys::socket::{AddressFamily, MsgFlags, SockFlag, SockProtocol, SockType, send, socket};
use nix::{libc, unistd};

use super::inside::{BINARIES, Sandbox};
use crate::{fixtures, paths};

/// What a Go program may need of the host. Some builds link to the C library.
const FROM_HOST: [&str; 5] = ["/proc", "/lib", "/lib64", "/dev/null", "/dev/urandom"];
/// Not the root, since `auto` reads every folder below it.
const WORKING_FOLDER: &str = "/case";
const NONE: Option<&str> = None;

/// Gains the right to make namespaces, and tries it. Call it before the process has a second thread.
pub fn prepare() -> Result<()> {
    let (user, group) = (unistd::getuid(), unistd::getgid());
    if !user.is_root() {
        unshare(CloneFlags::CLONE_NEWUSER).context("no user namespace")?;
        fs::write("/proc/self/setgroups", "deny")?;
        fs::write("/proc/self/uid_map", format!("0 {user} 1"))?;
        fs::write("/proc/self/gid_map", format!("0 {group} 1"))?;
    }
    isolated(&paths::path("cases"), |_| Ok(()))
}

/// Runs `work` on a thread in new namespaces. The threads and processes that it starts share them.
pub fn isolated<T: Send>(binaries: &Path, work: impl FnOnce(&Sandbox) -> Result<T> + Send) -> Result<T> {
    let run = || {
        unshare(CloneFlags::CLONE_NEWNET | CloneFlags::CLONE_NEWNS).context("no network namespace")?;
        raise_loopback()?;
        change_root(binaries).context("no private root folder")?;
        work(&Sandbox)
    };
    thread::scope(|scope| scope.spawn(run).join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// `ip link set lo up`, without the cost of a process.
fn raise_loopback() -> Result<()> {
    let route = socket(AddressFamily::Netlink, SockType::Raw, SockFlag::SOCK_CLOEXEC, SockProtocol::NetlinkRoute)?;
    let (length, interface, up) = (32_u32.to_ne_bytes(), 1_u32.to_ne_bytes(), libc::IFF_UP.to_ne_bytes());
    let (kind, flags) = (libc::RTM_NEWLINK.to_ne_bytes(), (libc::NLM_F_REQUEST as u16).to_ne_bytes());
    let message = [&length[..], &kind, &flags, &[0; 12], &interface, &up, &up].concat();
    send(route.as_raw_fd(), &message, MsgFlags::empty())?;
    Ok(())
}

fn change_root(binaries: &Path) -> Result<()> {
    let files = &*fixtures::FILES;
    // Any folder will do as a mount point: only this thread sees it covered.
    let root = paths::path("fixtures");
    mount(NONE, "/", NONE, MsFlags::MS_REC | MsFlags::MS_PRIVATE, NONE)?;
    mount(Some("tmpfs"), &root, Some("tmpfs"), MsFlags::empty(), NONE)?;
    for (name, bytes) in files {
        let folder = if name.starts_with("etc") { "" } else { &WORKING_FOLDER[1..] };
        write(&root.join(folder).join(name), bytes)?;
    }
    let shared = FROM_HOST.into_iter().map(|name| (Path::new(name), name)).chain([(binaries, BINARIES)]);
    for (source, name) in shared.filter(|(source, _)| source.exists()) {
        let target = root.join(&name[1..]);
        if source.is_dir() {
            fs::create_dir_all(&target)?
        } else {
            write(&target, b"")?
        }
        mount(Some(source), &target, NONE, MsFlags::MS_BIND | MsFlags::MS_REC, NONE)?;
    }
    fs::create_dir(root.join("tmp"))?;
    unistd::chroot(&root)?;
    Ok(env::set_current_dir(WORKING_FOLDER)?)
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::create_dir_all(path.parent().context("a file has a folder")?)?;
    Ok(fs::write(path, bytes)?)
}
