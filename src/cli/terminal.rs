//! The standard streams.

use std::io::{self, BufWriter, Write};

use anstream::{AutoStream, ColorChoice};
use terminal_size::{Width, terminal_size_of};

use crate::output::{Inert, Streams, Style};

/// The width of output that goes to a file or a pipe.
const DEFAULT_WIDTH: usize = 100;

pub struct Terminal {
    pub out: BufWriter<Pipe>,
    err: BufWriter<Pipe>,
    pub out_style: Style,
    err_style: Style,
}

impl Terminal {
    pub fn open() -> Self {
        let out_style =
            style(AutoStream::choice(&io::stdout()), terminal_size_of(io::stdout()).map(|size| size.0));
        let err_style =
            style(AutoStream::choice(&io::stderr()), terminal_size_of(io::stderr()).map(|size| size.0));
        // Plain text holds no escape to translate or strip, so it goes straight out.
        let out: Box<dyn Write + Sync> = if out_style.colour {
            Box::new(AutoStream::always(io::stdout()))
        } else {
            Box::new(io::stdout())
        };
        let err: Box<dyn Write + Sync> = if err_style.colour {
            Box::new(AutoStream::always(io::stderr()))
        } else {
            Box::new(io::stderr())
        };
        let buffered = |stream| {
            BufWriter::with_capacity(64 << 10, Pipe { stream: Inert::new(stream), is_closed: false })
        };
        Self { out: buffered(out), err: buffered(err), out_style, err_style }
    }

    /// Lends the streams to `print`, and flushes them.
    pub fn print(&mut self, print: impl FnOnce(&mut Streams) -> io::Result<()>) -> io::Result<()> {
        print(&mut Streams { out: &mut self.out, err: &mut self.err, err_style: self.err_style })?;
        self.out.flush()?;
        self.err.flush()
    }

    /// Lets lines of standard output be commands to GitHub's runner.
    pub fn allow_annotations(&mut self) {
        self.out.get_mut().stream.allows_annotations = true;
    }

    /// Whether the reader of standard output has gone, as `head` does.
    pub fn is_closed(&self) -> bool {
        self.out.get_ref().is_closed
    }
}

fn style(choice: ColorChoice, width: Option<Width>) -> Style {
    let width = width.map_or(DEFAULT_WIDTH, |Width(cells)| usize::from(cells).clamp(60, 140));
    Style { colour: choice != ColorChoice::Never, width }
}

/// A stream that goes quiet when its reader leaves, so that the run still ends with its true status.
pub struct Pipe {
    stream: Inert<Box<dyn Write + Sync>>,
    is_closed: bool,
}

impl Pipe {
    fn attempt(&mut self, action: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        if self.is_closed {
            return Ok(());
        }
        action(&mut self.stream).or_else(|error| {
            self.is_closed = error.kind() == io::ErrorKind::BrokenPipe;
            if self.is_closed { Ok(()) } else { Err(error) }
        })
    }
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|stream| stream.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(|stream| stream.flush())
    }
}
