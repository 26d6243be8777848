//! What Go's compatibility promise fixes of the standard library on every platform. It stands in
//! for the library's source, which is out of reach outside Go's own tree.

/// The source that stands for a package.
pub fn outline_of(import: &str) -> Option<String> {
    let declarations = match import {
        "io" => "const (SeekStart = iota; SeekCurrent; SeekEnd)".into(),
        "math" => [8, 16, 32, 64].map(integer_limits).concat(),
        "os" => "type FileMode uint32".into(),
        "syscall" => "type Errno uintptr; type Signal int".into(),
        "time" => DURATIONS.into(),
        _ => return None,
    };
    Some(format!("package {import}\n{declarations}\n"))
}

const DURATIONS: &str = "type Duration int64
const (
    Nanosecond Duration = 1
    Microsecond Duration = 1e3
    Millisecond Duration = 1e6
    Second Duration = 1e9
    Minute Duration = 60e9
    Hour Duration = 3600e9
)";

fn integer_limits(bits: u32) -> String {
    format!(
        "const MaxUint{bits} = 1<<{bits} - 1
         const MaxInt{bits} = MaxUint{bits} >> 1
         const MinInt{bits} = ^MaxInt{bits}\n"
    )
}
