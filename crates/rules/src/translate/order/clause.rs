//! Takes propositions from the tree: each clause's verb, subject, polarity and modality, and its
//! links in time.

use crate::translate::parsed::Parsed;
use crate::translate::words::Meaning;

/// Words that pass their force on to the clause under them: "is required to call", "is an error to
/// call".
const OBLIGING: &str = "need have require ought sure remember necessary important essential mandatory responsibility \
    responsible ensure obligated crucial critical imperative careful";
const ADVISING: &str = "recommend advise encourage expect suppose intend advisable meant";
const ALLOWING: &str = "allow permit able possible legal safe valid permissible ok";
const FORBIDDING: &str =
    "illegal error forbidden prohibit invalid impossible unsafe disallow late avoid";
const NEUTRAL: &str = "attempt try start begin want going make guarantee continue wish";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Modal {
    Must,
    Should,
    May,
    Will,
    Plain,
}

/// How a dependent clause stands to its main clause.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Marker {
    Before,
    After,
    /// Also "unless" and "without".
    Until,
    If,
}

#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub marker: Marker,
    /// The position of "before", "once" or the like.
    pub word: usize,
    /// The head of the dependent clause or noun phrase.
    pub head: usize,
}

#[derive(Clone, Debug)]
pub struct Clause {
    /// The predicates from the outermost to the one that carries the meaning: "is required",
    /// "call".
    pub chain: Vec<usize>,
    pub subject: Option<usize>,
    pub is_negated: bool,
    pub is_passive: bool,
    pub modal: Modal,
}

impl Clause {
    pub fn at(parsed: &Parsed, top: usize) -> Clause {
        let mut clause = Clause {
            chain: Vec::new(),
            subject: None,
            is_negated: false,
            is_passive: false,
            modal: Modal::Plain,
        };
        clause.inherit(parsed, top);
        let mut next = Some(top);
        while let Some(at) = next {
            clause.absorb(parsed, at);
            next = complement(parsed, at);
            let word = &parsed.words[at];
            if next.is_some() && word.inflects(OBLIGING) {
                // "Need not" and "is not required to" lift a duty, and forbid nothing.
                clause.modal = if clause.is_negated && !word.is("sure careful") {
                    Modal::May
                } else if clause.modal == Modal::Should {
                    Modal::Should
                } else {
                    Modal::Must
                };
                clause.is_negated &= clause.modal != Modal::May;
            } else if next.is_some() && word.inflects(ADVISING) {
                clause.modal = Modal::Should;
            } else if next.is_some() && (word.inflects(ALLOWING) || word.inflects(FORBIDDING)) {
                clause.modal = Modal::May;
                clause.is_negated ^= word.inflects(FORBIDDING);
            }
        }
        let is_command = parsed.tree.tag(top) == "VB"
            && clause.subject.is_none()
            && !parsed.has_child_word(top, "to");
        if is_command && clause.modal == Modal::Plain {
            clause.modal = Modal::Must;
        }
        clause
    }

    /// A conjunct shares the subject of the one before it, and its auxiliaries unless it has its
    /// own.
    fn inherit(&mut self, parsed: &Parsed, top: usize) {
        let Some(head) = parsed.tree.head(top) else {
            return;
        };
        if parsed.has_relation(top, "conj")
            && parsed.child(top, "nsubj csubj").is_none()
            && parsed.is_predicate(head)
        {
            let siblings = parsed
                .children(head, "conj")
                .filter(|&sibling| sibling < top && parsed.child(sibling, "nsubj").is_some());
            let previous = Clause::at(parsed, siblings.last().unwrap_or(head));
            self.subject = previous.subject;
            if parsed.child(top, "aux cop").is_none()
                && !matches!(parsed.tree.tag(top), "VBZ" | "VBP")
            {
                let shares_negation = parsed.has_child_word(top, "or nor");
                (self.modal, self.is_passive) = (previous.modal, previous.is_passive);
                self.is_negated = previous.is_negated && shares_negation;
            }
        }
    }

    fn absorb(&mut self, parsed: &Parsed, at: usize) {
        self.chain.push(at);
        let subject = parsed.child(at, "nsubj").filter(|&subject| {
            !parsed.is_at(subject, "it")
                || self.chain.len() > 1
                || complement(parsed, at).is_none()
                || parsed.child(at, "cop").is_none()
        });
        self.subject = subject.or(self.subject);
        let is_denied = |noun: usize| {
            parsed.has_child_word(noun, "no neither")
                || parsed.is_at(noun, "none nothing nobody")
                || parsed.tree.children(noun).any(|c| {
                    parsed.is_at(c, "further more other") && parsed.has_child_word(c, "no")
                })
        };
        let is_no_longer = parsed
            .tree
            .children(at)
            .any(|child| parsed.is_at(child, "longer") && parsed.follows(child, "no"));
        let own = parsed.tree.children(at).any(|child| {
            parsed.is_at(child, "not never neither")
                && !parsed.is_at(child + 1, "only afterwards after before")
        });
        self.is_negated ^= own || is_no_longer || subject.is_some_and(is_denied);
        let has_auxiliary = parsed.child(at, "aux cop").is_some();
        let has_be = parsed.has_child_word(at, "be been is are was were being get gets");
        let is_participle = matches!(parsed.tree.tag(at), "VBN" | "VBD" | "JJ");
        self.is_passive = is_participle
            && (has_be
                || parsed.child(at, "obj").is_none()
                    && !parsed.has_child_word(at, "has have had having")
                    && (self.subject.is_none() || has_auxiliary || self.is_passive));
        for (list, modal) in [
            ("will would", Modal::Will),
            ("may can could might", Modal::May),
            ("should", Modal::Should),
            ("must shall", Modal::Must),
        ] {
            if parsed.has_child_word(at, list)
                && (self.modal == Modal::Plain || modal != Modal::Will && modal != Modal::May)
            {
                self.modal = modal;
            }
        }
    }

    pub fn verb(&self) -> usize {
        *self.chain.last().expect("a clause has a predicate")
    }

    pub fn object(&self, parsed: &Parsed) -> Option<usize> {
        parsed
            .child(self.verb(), "obj")
            .or_else(|| parsed.child(self.verb(), "iobj"))
    }

    /// The clause in "calling `next` fails" and in "the result of calling `next` is undefined".
    pub fn action_in_subject(&self, parsed: &Parsed) -> Option<Clause> {
        let of_noun = self.subject.and_then(|noun| {
            parsed
                .children(noun, "acl")
                .find(|&verb| parsed.has_child_word(verb, "of to"))
        });
        parsed
            .child(self.verb(), "csubj")
            .or(of_noun)
            .map(|verb| Clause::at(parsed, verb))
    }

    /// What undergoes the action: the subject of a passive, and else the object.
    pub fn patient(&self, parsed: &Parsed) -> Option<usize> {
        let named = parsed
            .children(self.verb(), "xcomp")
            .find(|&at| matches!(parsed.words[at].meaning, Meaning::Method(_)));
        if self.is_passive {
            self.subject
        } else {
            self.object(parsed).or(named)
        }
    }

    /// Whether `word` stands in this clause, and not in another one under it. A clause of means or
    /// purpose counts as a part of this one, since the parser often hangs this clause's
    /// modifiers on it.
    pub fn governs(&self, parsed: &Parsed, word: usize) -> bool {
        for at in parsed.tree.ancestors(word).skip(1) {
            if self.chain.contains(&at) {
                return true;
            }
            let is_means = parsed.has_child_word(at, "to by")
                || parsed.is_at(at, "using") && parsed.child(at, "mark").is_none();
            if parsed.is_predicate(at) && (!is_means || parsed.has_relation(at, "conj")) {
                return false;
            }
        }
        false
    }

    /// Whether one of the words in `list` modifies this clause as an adverb.
    pub fn has_adverb(&self, parsed: &Parsed, list: &str) -> bool {
        let is_adverb =
            |at: usize| link_at(parsed, at).is_none() && !parsed.has_relation(at, "amod");
        (0..parsed.words.len())
            .any(|at| parsed.is_at(at, list) && is_adverb(at) && self.governs(parsed, at))
    }

    /// Whether the clause is limited to what its link says: "may only be called after", "only
    /// after".
    pub fn is_exclusive(&self, parsed: &Parsed) -> bool {
        self.has_adverb(parsed, "only")
            || self
                .links(parsed)
                .iter()
                .any(|link| parsed.follows(link.word, "only"))
    }

    /// "Only once", "at most once", "exactly one time".
    pub fn is_limited_to_once(&self, parsed: &Parsed) -> bool {
        let is_single = |at: usize| {
            parsed.is_at(at, "once") && !opens_clause(parsed, at)
                || parsed.is_at(at, "one single") && parsed.is_at(at + 1, "time")
        };
        let is_limit = |at: usize| {
            parsed.follows(at, "only most exactly")
                || at > 2 && parsed.follows(at, "than") && parsed.is_at(at - 3, "no")
                || parsed.is_at(at + 1, "only")
                || self.has_adverb(parsed, "only") && !parsed.follows(at, "least")
        };
        (self.verb()..parsed.words.len()).any(|at| {
            is_single(at) && is_limit(at) && (self.governs(parsed, at) || at <= self.verb() + 3)
        })
    }

    /// "Again", "twice", "more than once".
    pub fn is_repeated(&self, parsed: &Parsed) -> bool {
        let is_count = |at: usize| {
            parsed.is_at(at, "once") && parsed.follows(at, "than")
                || parsed.is_at(at, "times time") && parsed.follows(at, "multiple several second")
        };
        self.has_adverb(parsed, "again twice")
            || (0..parsed.words.len()).any(|at| is_count(at) && self.governs(parsed, at))
    }

    pub fn links(&self, parsed: &Parsed) -> Vec<Link> {
        let top = self.chain[0];
        // A link that opens the sentence holds for each of its coordinated clauses.
        let first = parsed
            .tree
            .head(top)
            .filter(|_| parsed.has_relation(top, "conj") && parsed.child(top, "mark").is_none());
        let is_shared = |link: &Link| {
            first.is_some_and(|first| {
                link.head < first && parsed.tree.head(link.head) == Some(first)
            })
        };
        let all = (0..parsed.words.len()).filter_map(|at| link_at(parsed, at));
        all.filter(|link| {
            !self.chain.contains(&link.head) && (self.governs(parsed, link.head) || is_shared(link))
        })
        .collect()
    }
}

/// The clause that `word` passes its force on to.
fn complement(parsed: &Parsed, word: usize) -> Option<usize> {
    let passes = [OBLIGING, ADVISING, ALLOWING, FORBIDDING, NEUTRAL]
        .iter()
        .any(|list| parsed.words[word].inflects(list));
    let is_complement = |&child: &usize| {
        let is_infinitive = parsed.has_child_word(child, "to")
            && parsed.is_predicate(child)
            && !parsed.has_child_word(child, "in prior order");
        child > word
            && (parsed.has_relation(child, "xcomp")
                && (parsed.is_predicate(child) || parsed.is_at(child, "sure"))
                || parsed.has_relation(child, "csubj acl advcl")
                    && (is_infinitive
                        || parsed.words[word].is("responsible")
                            && parsed.has_child_word(child, "for"))
                || parsed.has_relation(child, "ccomp csubj")
                    && parsed.words[word]
                        .inflects("sure ensure important essential recommend require expect"))
    };
    parsed
        .tree
        .children(word)
        .find(is_complement)
        .filter(|_| passes)
}

/// Tells "once the stream is closed" from "only once".
fn opens_clause(parsed: &Parsed, once: usize) -> bool {
    let is_count = parsed.follows(once, "than most least even exactly")
        || parsed.is_at(
            once + 1,
            "per for after before and or during in on at to by with only . , ; :",
        );
    !is_count
}

fn link_at(parsed: &Parsed, word: usize) -> Option<Link> {
    let marker = match &*parsed.words[word].text {
        _ if parsed.words[word].meaning != Meaning::Plain => return None,
        "before" | "prior" => Marker::Before,
        "once" if !opens_clause(parsed, word) => return None,
        "subsequent" if parsed.is_at(word + 1, "to") => Marker::After,
        "if" | "when" | "after" if parsed.follows(word, "as even") => return None,
        "after" | "once" | "following" | "upon" | "per" => Marker::After,
        "until" | "till" | "unless" | "without" => Marker::Until,
        "if" | "when" | "whenever" | "while" => Marker::If,
        _ => return None,
    };
    let head = parsed.tree.head(word)?;
    // "Prior" is sometimes read as the head of its phrase.
    let phrase = parsed
        .children(word, "obl advcl nmod")
        .find(|&child| child > word);
    let opens = head > word
        && parsed.has_relation(word, "mark case advmod")
        && !parsed.has_relation(head, "root")
        && !parsed.follows(word, "has have be been");
    phrase
        .or(opens.then_some(head))
        .map(|head| Link { marker, word, head })
}
