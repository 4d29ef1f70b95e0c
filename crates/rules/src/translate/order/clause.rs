//! Takes propositions from the tree: each clause's verb, subject, polarity and modality, and its
//! links in time.

use crate::lexicon::{Vocabulary, Words, grammar, hedges, modality, time};
use crate::translate::parsed::Parsed;
use crate::translate::words::Word;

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
            if next.is_some() {
                clause.take_force(&parsed.words[at]);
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

    /// Takes over the force of a word that has a clause under it: "is required to".
    fn take_force(&mut self, word: &Word) {
        if word.inflects(modality::OBLIGING) {
            if self.is_negated && !word.is(modality::TAKING_CARE) {
                // "Need not" and "is not required to" lift a duty, and forbid nothing.
                self.modal = Modal::May;
                self.is_negated = false;
            } else if self.modal != Modal::Should {
                self.modal = Modal::Must;
            }
        } else if word.inflects(modality::ADVISING) {
            self.modal = Modal::Should;
        } else if word.inflects(modality::FORBIDDING) {
            self.modal = Modal::May;
            self.is_negated = !self.is_negated;
        } else if word.inflects(modality::ALLOWING) {
            self.modal = Modal::May;
        }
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
                let shares_negation = parsed.has_child_word(top, grammar::NEGATION_CARRIERS);
                self.modal = previous.modal;
                self.is_passive = previous.is_passive;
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
        self.is_negated ^=
            is_denied_verb(parsed, at) || subject.is_some_and(|noun| is_denied_noun(parsed, noun));
        let has_auxiliary = parsed.child(at, "aux cop").is_some();
        let has_be = parsed.has_child_word(at, grammar::PASSIVE_AUXILIARIES);
        let is_participle = matches!(parsed.tree.tag(at), "VBN" | "VBD" | "JJ");
        self.is_passive = is_participle
            && (has_be
                || parsed.child(at, "obj").is_none()
                    && !parsed.has_child_word(at, grammar::HAVE)
                    && (self.subject.is_none() || has_auxiliary || self.is_passive));
        for (list, modal) in [
            (modality::WILL, Modal::Will),
            (modality::MAY, Modal::May),
            (Words::one("should"), Modal::Should),
            (modality::MUST, Modal::Must),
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
                .find(|&verb| parsed.has_child_word(verb, grammar::COMPLEMENT_PREPOSITIONS))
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
            .find(|&at| parsed.words[at].is_method());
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
            let is_means = parsed.has_child_word(at, grammar::PURPOSE_PREPOSITIONS)
                || parsed.is_at(at, "using") && parsed.child(at, "mark").is_none();
            if parsed.is_predicate(at) && (!is_means || parsed.has_relation(at, "conj")) {
                return false;
            }
        }
        false
    }

    /// Whether one of the words in `list` modifies this clause as an adverb.
    pub fn has_adverb(&self, parsed: &Parsed, list: impl Vocabulary) -> bool {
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
                || parsed.is_at(at, time::SINGLE) && parsed.is_at(at + 1, "time")
        };
        let is_limit = |at: usize| {
            parsed.follows(at, time::AT_MOST)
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
                || parsed.is_at(at, time::TIMES) && parsed.follows(at, time::SEVERAL)
        };
        self.has_adverb(parsed, time::AGAIN)
            || (0..parsed.words.len()).any(|at| is_count(at) && self.governs(parsed, at))
    }

    pub fn links(&self, parsed: &Parsed) -> Vec<Link> {
        let top = self.chain[0];
        // A link that opens the sentence holds for each of its coordinated clauses.
        let is_conjunct = parsed.has_relation(top, "conj") && parsed.child(top, "mark").is_none();
        let is_shared = |link: &Link| match parsed.tree.head(top) {
            Some(first) if is_conjunct => {
                link.head < first && parsed.tree.head(link.head) == Some(first)
            }
            _ => false,
        };
        let all = (0..parsed.words.len()).filter_map(|at| link_at(parsed, at));
        all.filter(|link| {
            !self.chain.contains(&link.head) && (self.governs(parsed, link.head) || is_shared(link))
        })
        .collect()
    }
}

/// "Not", "never", "no longer".
fn is_denied_verb(parsed: &Parsed, verb: usize) -> bool {
    parsed.tree.children(verb).any(|child| {
        parsed.is_at(child, grammar::NEGATIONS)
            && !parsed.is_at(child + 1, grammar::NEGATION_CATCHERS)
            || parsed.is_at(child, "longer") && parsed.follows(child, "no")
    })
}

/// "No method", "nothing", "no further calls".
fn is_denied_noun(parsed: &Parsed, noun: usize) -> bool {
    let is_no_further =
        |child| parsed.is_at(child, time::ADDITIONAL) && parsed.has_child_word(child, "no");
    parsed.has_child_word(noun, grammar::NEGATING_DETERMINERS)
        || parsed.is_at(noun, grammar::NEGATING_PRONOUNS)
        || parsed.tree.children(noun).any(is_no_further)
}

/// The clause that `word` passes its force on to.
fn complement(parsed: &Parsed, word: usize) -> Option<usize> {
    let passing = [
        modality::OBLIGING,
        modality::ADVISING,
        modality::ALLOWING,
        modality::FORBIDDING,
        modality::NEUTRAL,
    ];
    if !passing
        .into_iter()
        .any(|list| parsed.words[word].inflects(list))
    {
        return None;
    }
    parsed
        .tree
        .children(word)
        .find(|&child| child > word && is_complement(parsed, word, child))
}

fn is_complement(parsed: &Parsed, word: usize, child: usize) -> bool {
    let is_infinitive = parsed.has_child_word(child, "to")
        && parsed.is_predicate(child)
        && !parsed.has_child_word(child, grammar::NON_INFINITIVE_LEADS);
    let is_task =
        is_infinitive || parsed.is_at(word, "responsible") && parsed.has_child_word(child, "for");
    let takes_that = parsed.words[word].inflects(modality::TAKING_THAT);
    match parsed.tree.relation(child) {
        "xcomp" => parsed.is_predicate(child) || parsed.is_at(child, "sure"),
        "acl" | "advcl" => is_task,
        "ccomp" => takes_that,
        "csubj" => is_task || takes_that,
        _ => false,
    }
}

/// Tells "once the stream is closed" from "only once".
fn opens_clause(parsed: &Parsed, once: usize) -> bool {
    let is_count = parsed.follows(once, time::BEFORE_COUNTING_ONCE)
        || parsed.is_at(once + 1, time::AFTER_COUNTING_ONCE);
    !is_count
}

fn marker_at(parsed: &Parsed, at: usize) -> Option<Marker> {
    let word = &parsed.words[at];
    let is_undone = word.is("once") && !opens_clause(parsed, at)
        || word.is(time::CONCEDABLE) && parsed.follows(at, hedges::CONCESSIONS);
    if is_undone {
        None
    } else if word.is(time::BEFORE) {
        Some(Marker::Before)
    } else if word.is(time::AFTER) || word.is("subsequent") && parsed.is_at(at + 1, "to") {
        Some(Marker::After)
    } else if word.is(time::UNTIL) {
        Some(Marker::Until)
    } else if word.is(time::WHILE) {
        Some(Marker::If)
    } else {
        None
    }
}

fn link_at(parsed: &Parsed, word: usize) -> Option<Link> {
    let marker = marker_at(parsed, word)?;
    let head = parsed.tree.head(word)?;
    // "Prior" is sometimes read as the head of its phrase.
    if let Some(head) = parsed
        .children(word, "obl advcl nmod")
        .find(|&child| child > word)
    {
        return Some(Link { marker, word, head });
    }
    let opens = head > word
        && parsed.has_relation(word, "mark case advmod")
        && !parsed.has_relation(head, "root")
        && !parsed.follows(word, grammar::PARTICIPLE_AUXILIARIES);
    opens.then_some(Link { marker, word, head })
}
