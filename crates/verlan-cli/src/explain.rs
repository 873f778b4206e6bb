//! `verlan explain`.

use verlan::Code;

const CATALOGUE: &str = include_str!("../errors.md");

/// The code's section of the catalogue, with its diff written out as a wrong and a right example.
pub fn explain(code: Code) -> Result<String, String> {
    let section = CATALOGUE.split("\n## ").find_map(|section| section.strip_prefix(&code.to_string()));
    let section = section.ok_or_else(|| format!("no diagnostic has the code {code}"))?;
    let Some((text, diff)) = section.split_once("```diff\n") else {
        return Ok(format!("{code}{}\n", section.trim_end()));
    };
    let example = |left_out: char| {
        let lines = diff.lines().take_while(|&line| line != "```").filter(|line| !line.starts_with(left_out));
        lines.map(|line| format!("    {}\n", line.get(1..).unwrap_or_default())).collect::<String>()
    };
    Ok(format!("{code}{}\n\nWrong:\n\n{}\nRight:\n\n{}", text.trim_end(), example('+'), example('-')))
}
