//! Queries drawn from the corpus itself, so that they suit any.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use fastrand::Rng;

/// Of every ten queries, four are identifiers, two are misspelt, two have several words, one is a
/// very common word and one is a letter.
pub fn draw(roots: &[PathBuf], count: usize, rng: &mut Rng) -> Result<Vec<String>> {
    let lines = sample_lines(roots, count, rng)?;
    ensure!(!lines.is_empty(), "the corpus has too few words");
    let common = commonest_words(&lines);
    let query = |n: usize| {
        let words = &lines[rng.usize(..lines.len())];
        let longest = words
            .iter()
            .max_by_key(|word| word.len())
            .expect("lines have words");
        match n % 10 {
            0 | 1 => longest.clone(),
            2 | 3 => words[rng.usize(..words.len())].clone(),
            4 | 5 => misspell(longest, rng),
            6 | 7 => words[..rng.usize(2..=words.len().min(3))].join(" "),
            8 => common[n / 10 % common.len()].to_owned(),
            _ => rng.lowercase().into(),
        }
    };
    Ok((0..count).map(query).collect())
}

/// The words of some lines, two or more to a line, from `files` files taken at random.
fn sample_lines(roots: &[PathBuf], files: usize, rng: &mut Rng) -> Result<Vec<Vec<String>>> {
    let word = regex::Regex::new(r"(?-u)\b[A-Za-z_]\w{2,29}\b")?;
    let mut paths: Vec<_> = roots
        .iter()
        .flat_map(ignore::Walk::new)
        .flatten()
        .filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()))
        .map(ignore::DirEntry::into_path)
        .collect();
    paths.sort();
    rng.shuffle(&mut paths);
    let mut sample = Vec::new();
    for text in paths.iter().flat_map(fs::read_to_string).take(files) {
        let words = |line| {
            word.find_iter(line)
                .map(|found| found.as_str().into())
                .collect()
        };
        let lines = text
            .lines()
            .map(words)
            .filter(|words: &Vec<String>| words.len() >= 2);
        sample.extend(rng.choose_multiple(lines, 20));
    }
    Ok(sample)
}

fn commonest_words(lines: &[Vec<String>]) -> Vec<&str> {
    let mut words: Vec<_> = lines.iter().flatten().map(String::as_str).collect();
    words.sort_unstable();
    let mut runs: Vec<_> = words.chunk_by(|a, b| a == b).collect();
    runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
    runs.iter().map(|run| run[0]).collect()
}

fn misspell(word: &str, rng: &mut Rng) -> String {
    let mut letters: Vec<_> = word.chars().collect();
    let at = rng.usize(1..letters.len());
    match rng.u8(..3) {
        0 => letters.swap(at - 1, at),
        1 => letters[at] = rng.lowercase(),
        _ => _ = letters.remove(at),
    }
    letters.into_iter().collect()
}
