use super::explain;
use crate::insight::Architecture;

#[test]
fn raw_encodings_are_decoded_and_data_is_not() {
    let cases: [(&str, &str, &[&str]); 17] = [
        (
            "arch/arm/a.S",
            ".align 2\ninfo:\n\t.long 0xe1a00000 @ HERE\n\tfill 3\n\t.long 0\n",
            &[],
        ),
        (
            "arch/x86/a.S",
            ".text\nf:\n\t.byte 0x0f, 0x31 # HERE\n\tnop\n\tret\n",
            &["0f31 rdtsc"],
        ),
        (
            "arch/arm64/a.S",
            "/* HERE */ .inst 0xd503201f \\\n\t| (1 << 5)\n",
            &[],
        ),
        ("a_arm64.s", "\tWORD $0xd503201f // HERE", &["1f2003d5 nop"]),
        (
            "a_s390x.s",
            "\tWORD $0xffffffff; WORD $0xffff0700\n\tWORD $0xb9040012 // HERE",
            &["b9040012 lgr %r1, %r2"],
        ),
        (
            "a_amd64.s",
            "\tBYTE $0x90; BYTE $0x0f\n\tBYTE $0x05 // HERE\n\tBYTE $0x90",
            &["0f05 syscall"],
        ),
        (
            "arch/x86/a.S",
            "\tnop\n\t.byte 0x0f, 0xa2 # HERE\n",
            &["0fa2 cpuid"],
        ),
        (
            "arch/x86/a.S",
            "\tret\ntable:\n\t.byte 0x0f, 0xa2 # HERE\n",
            &[],
        ),
        (
            "arch/x86/a.S",
            ".section .rodata\n\t.long 0x90909090 # HERE\n",
            &[],
        ),
        (
            "arch/arm64/a.S",
            "\t.inst 0xd503201f | (1 << 5) // HERE\n",
            &[],
        ),
        (
            "arch/x86/a.c",
            "asm(\".byte 0x0f, 0x31\"); // HERE",
            &["0f31 rdtsc"],
        ),
        (
            "x86/a.go",
            "{ALOOP, y, Px, opBytes{0xe2}}, // HERE",
            &["e2 loop …"],
        ),
        (
            "x86/a.go",
            "{ALODSL, y, Px, opBytes{0xad}}, // HERE",
            &["ad lodsd eax, dword ptr [rsi]"],
        ),
        (
            "x86/a.go",
            "{ARDTSC, y, Pm, opBytes{0x31}}, // HERE",
            &["0f31 rdtsc"],
        ),
        (
            "x86/a.go",
            "{ASUBL, y, Px, opBytes{0x83, 05, 0x29, 0x2b}}, // HERE",
            &["83 sub … (/5)", "29 sub …", "2b sub …"],
        ),
        (
            "x86/a.go",
            "{AFABS, y, Px, opBytes{0xd9, 0xe1}}, // HERE",
            &["d9e1 fabs"],
        ),
        (
            "x86/a.go",
            "{ARDTSC, y, Punheard, opBytes{0x90}}, // HERE",
            &[],
        ),
    ];
    for (path, text, expected) in cases {
        let instructions = explain(path, text).instructions;
        let found: Vec<_> = instructions
            .iter()
            .map(|found| format!("{} {}", found.hex(), found.text))
            .collect();
        assert_eq!(found, expected, "{text}");
    }
}

#[test]
fn an_unsupported_architecture_is_noted() {
    let notes = explain("a_loong64.s", "\tWORD $0x03400000 // HERE").notes;
    assert_eq!(
        notes,
        ["loong64 is not supported: forage has no decoder for it"]
    );
}

#[test]
fn a_prefix_that_makes_another_instruction_is_never_skipped() {
    for (bytes, expected) in [
        (&b"\x66\x0f\x01\xcf"[..], Some("seamcall")),
        (b"\x66\x0f\x01\xcc", Some("tdcall")),
        (b"\xf3\x0f\x01\xee", Some("clui")),
        (b"\xf3\x0f\x01\xd9", Some("vmgexit")),
        (b"\xf2\x0f\x01\xca", Some("erets")),
        (b"\xf3\x48\x0f\xc7\xf0", Some("senduipi rax")),
        (b"\xf2\x0f\x01\xee", None),
        (b"\x66\x0f\x38\xc8\x00", None),
        // Capstone's spelling stays where it is right.
        (b"\x0f\x01\xcf", Some("encls")),
        (b"\x0f\xa7\xc8", Some("xcryptecb")),
        (b"\xdf\xf1", Some("fcompi st(1)")),
        (
            b"\xf0\x01\x43\x10",
            Some("lock add dword ptr [rbx + 0x10], eax"),
        ),
        (b"\x48\xb8\x01\0\0\0\0\0\0\0", Some("movabs rax, 1")),
    ] {
        let (instructions, _) = Architecture::named("x86-64").unwrap().decode(bytes);
        assert_eq!(
            instructions.first().map(|first| first.text.as_str()),
            expected
        );
    }
}

#[test]
fn a_file_of_32_bit_code_among_arm64_is_read_as_arm() {
    let raw = "start:\n\t.inst 0xe12fff1e // HERE\n";
    assert_eq!(
        explain("arm64/helpers32.S", raw).instructions[0].text,
        "bx lr"
    );
    let mixed = "\tadd x0, x0, x1\n\t.inst 0xd503201f // HERE\n";
    assert_eq!(explain("arm64/sum32.S", mixed).instructions[0].text, "nop");
}
