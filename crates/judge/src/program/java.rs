//! Finds the class names in a Java source. Judges want `class Main` whatever the file is called,
//! but `javac` wants the file to be named after its public class.

/// The names that are needed to build and run a Java source.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Classes {
    /// The public top-level type, which the file must be named after.
    pub public: String,
    /// The top-level type that holds `main`, with its package.
    pub main: String,
}

pub(super) fn classes(source: &str) -> Classes {
    let code = without_comments_and_literals(source).replace('{', " { ").replace('}', " } ");
    let is_in_word = |c: char| c.is_alphanumeric() || "_$.{}".contains(c);
    let words: Vec<&str> = code.split(|c| !is_in_word(c)).filter(|word| !word.is_empty()).collect();
    let (mut package, mut public, mut main) = (String::new(), None, None);
    let (mut depth, mut is_public, mut current) = (0, false, "Main");
    for pair in words.windows(2) {
        match (pair[0], pair[1], depth) {
            ("{", ..) => depth += 1,
            ("}", ..) => depth -= 1,
            ("package", name, 0) => package = format!("{name}."),
            ("public", _, 0) => is_public = true,
            ("class" | "enum" | "interface" | "record", name, 0) => {
                current = name;
                public = public.or(is_public.then_some(name));
            }
            ("void", "main", _) if main.is_none() || public == Some(current) => {
                main = Some(current);
            }
            _ => {}
        }
    }
    let main = main.unwrap_or("Main");
    Classes { public: public.unwrap_or(main).to_owned(), main: package + main }
}

fn without_comments_and_literals(mut source: &str) -> String {
    const PAIRS: [(&str, &str); 4] = [("//", "\n"), ("/*", "*/"), ("\"", "\""), ("'", "'")];
    let mut code = String::new();
    while let Some(character) = source.chars().next() {
        let Some((open, close)) = PAIRS.into_iter().find(|(open, _)| source.starts_with(open))
        else {
            code.push(character);
            source = &source[character.len_utf8()..];
            continue;
        };
        let mut rest = source[open.len()..].chars();
        while !rest.as_str().is_empty() && !rest.as_str().starts_with(close) {
            if rest.next() == Some('\\') && open == close {
                rest.next();
            }
        }
        source = rest.as_str().strip_prefix(close).unwrap_or_default();
        code.push(' ');
    }
    code
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_main_class_is_found_past_helpers_comments_and_literals() {
        for (source, public, main) in [
            (
                "package boj.gold;\nclass Cell {}\npublic class Fire{ static class P {} void main(",
                "Fire",
                "boj.gold.Fire",
            ),
            ("  class Main { void main(", "Main", "Main"),
            (
                "/* public class Old { void main( */ public final class\nA { char c = '}'; void main(",
                "A",
                "A",
            ),
            ("public class A { String s = \"\\\" }\"; } // }\nclass B { void main(", "A", "B"),
        ] {
            let classes = super::classes(source);
            assert_eq!((classes.public.as_str(), classes.main.as_str()), (public, main));
        }
    }
}
