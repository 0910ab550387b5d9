//! Standard output and standard error: buffered, and indifferent to a reader that went away.

use std::io::{self, BufWriter, ErrorKind, StderrLock, StdoutLock, Write};

const BUFFER_BYTES: usize = 64 << 10;

pub struct Streams {
    pub out: BufWriter<Pipe<StdoutLock<'static>>>,
    pub err: BufWriter<Pipe<StderrLock<'static>>>,
}

impl Streams {
    pub fn new() -> Self {
        Self {
            out: BufWriter::with_capacity(BUFFER_BYTES, Pipe(io::stdout().lock())),
            err: BufWriter::with_capacity(BUFFER_BYTES, Pipe(io::stderr().lock())),
        }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()?;
        self.err.flush()
    }

    /// Reports that writing failed. If this fails too, only the exit status is left to say so.
    pub fn last_words(&mut self, message: &str) {
        let _ = writeln!(self.err, "{message}").and_then(|()| self.err.flush());
    }
}

/// Discards what is written to a closed pipe, so that `| head` leaves the exit status as it is.
pub struct Pipe<W>(W);

impl<W: Write> Write for Pipe<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush(), ())
    }
}

fn unless_closed<T>(result: io::Result<T>, done: T) -> io::Result<T> {
    match result {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(done),
        other => other,
    }
}
