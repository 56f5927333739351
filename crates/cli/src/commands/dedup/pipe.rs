//! Asks the system what has become of the bytes written to standard output.
#![allow(unsafe_code)]

use std::io;

/// Standard output, when it is a pipe or a socket: written bytes wait in it, and are lost if the
/// reader leaves.
#[derive(Clone, Copy)]
#[cfg_attr(not(unix), expect(dead_code))]
pub struct Pipe {
    /// ksh joins commands with sockets, and so does Node.js.
    is_socket: bool,
}

#[derive(PartialEq)]
#[cfg_attr(not(unix), expect(dead_code))]
pub enum Backlog {
    /// The reader has taken every byte.
    Taken,
    Waiting,
    /// The reader has left without taking every byte.
    Lost,
}

#[cfg(unix)]
impl Pipe {
    pub fn of_standard_output() -> io::Result<Option<Self>> {
        use std::os::{fd::AsFd, unix::fs::FileTypeExt};

        let stdout = std::fs::File::from(io::stdout().as_fd().try_clone_to_owned()?);
        let kind = stdout.metadata()?.file_type();
        Ok((kind.is_fifo() || kind.is_socket()).then_some(Self { is_socket: kind.is_socket() }))
    }

    pub fn backlog(self) -> Backlog {
        // Asked first, so that a reader that takes the last byte and then leaves has lost nothing.
        let has_left = events() & (libc::POLLERR | libc::POLLHUP) != 0;
        if self.unread_bytes() > 0 {
            return if has_left { Backlog::Lost } else { Backlog::Waiting };
        }
        // A socket throws its unread bytes away when the reader leaves, and flags an error.
        if self.is_socket && events() & libc::POLLERR != 0 { Backlog::Lost } else { Backlog::Taken }
    }

    /// Zero on a system that does not tell the writer.
    fn unread_bytes(self) -> libc::c_int {
        let request = if self.is_socket { libc::TIOCOUTQ } else { libc::FIONREAD };
        let mut bytes: libc::c_int = 0;
        // SAFETY: either request writes one `int` through the pointer, or fails and writes nothing.
        unsafe { libc::ioctl(libc::STDOUT_FILENO, request, &raw mut bytes) };
        bytes
    }
}

/// The `poll` events that standard output has now.
#[cfg(unix)]
fn events() -> libc::c_short {
    let mut stdout = libc::pollfd { fd: libc::STDOUT_FILENO, events: libc::POLLOUT, revents: 0 };
    // SAFETY: the pointer is to one `pollfd`, as the count says.
    unsafe { libc::poll(&raw mut stdout, 1, 0) };
    stdout.revents
}

#[cfg(not(unix))]
impl Pipe {
    pub fn of_standard_output() -> io::Result<Option<Self>> {
        Ok(None)
    }

    pub fn backlog(self) -> Backlog {
        Backlog::Taken
    }
}
