//! The words that place the terms of a promise, and those that name one outright. The promise model
//! tells its kind.

use super::Words;

/// They say that a method is called for one element after another.
pub const REPETITIONS: Words = Words("each every all repeatedly successively one turn loop");
/// In a line of an example, they stand between a call and its value.
pub const BEFORE_VALUE: Words = Words(
    "= == -> --> => ==> → ⇒ : returns return returned gives yields is produces result results in \
     evaluates to equals will would be",
);
/// In a sentence, what follows them is not the value of the call before.
pub const BEFORE_OTHER_CLAUSE: Words = Words("and or but not than throws with for of if when");

/// A result that is never empty is described with one of these.
pub const SOME: Words = Words("empty nonempty blank least more");
/// What is left alone is the object itself.
pub const OWN_STATE: Words = Words("state instance");

/// A phrase that starts with one, and stands before a comma, limits the rest of its sentence.
pub const LIMITING_OPENERS: Words =
    Words("up apart aside for in on with within under ignoring barring given");
/// But not "for example" or "in other words".
pub const CONNECTIVES: Words = Words("example instance words particular fact short effect");

/// They lead to what the elements are ordered by, which need not be their natural order.
pub const SORT_KEYS: Words = Words("by according so");
/// They say the opposite of "unmodifiable".
pub const MODIFIABLE: Words = Words("modifiable mutable writable");

/// They promise that something is left as it was.
pub const UNCHANGED: Words = Words(
    "modify modified modifies change changed changes unchanged unmodified unaffected altered \
     untouched immutable effect nothing",
);
/// How the words start that hint at it.
pub const UNCHANGED_HINTS: Words =
    Words("alter mutat touch intact alone affect preserv ignor leav left remov consum op");
/// They promise that an object never changes.
pub const IMMUTABLE: Words = Words("immutable");
/// How the words start that hint at it.
pub const IMMUTABLE_HINTS: Words = Words("chang modif unmodif");
/// They promise a copy.
pub const COPY: Words = Words("copy copies copied clone clones cloned snapshot new");
/// How the words start that hint at it.
pub const COPY_HINTS: Words = Words("independ fresh duplicat affect detach own");
/// They promise a view.
pub const VIEW: Words = Words("view live");
/// How the words start that hint at it.
pub const VIEW_HINTS: Words = Words("back reflect visib through track");
/// They promise a result that cannot be changed.
pub const UNMODIFIABLE: Words = Words("unmodifiable immutable read");
/// How the words start that hint at it.
pub const UNMODIFIABLE_HINTS: Words = Words("modif chang");
/// They promise an order of the elements.
pub const SORTED: Words = Words("ascending descending");
/// How the words start that hint at it.
pub const SORTED_HINTS: Words =
    Words("sort increas decreas alphabet natural lexico small larg low high");
/// They promise that no element is repeated.
pub const DISTINCT: Words = Words("distinct duplicates");
/// How the words start that hint at it.
pub const DISTINCT_HINTS: Words = Words("duplic uniq once twice repe");
/// They promise the same as other code does.
pub const EQUIVALENT: Words = Words("equivalent same shorthand shortcut alias synonym identical");
/// How the words start that hint at it.
pub const EQUIVALENT_HINTS: Words =
    Words("equal like conven deleg call invok instead renam replac behav short");
/// They promise that one call undoes another.
pub const ROUND_TRIP: Words = Words("inverse reverses undoes back");
/// How the words start that hint at it.
pub const ROUND_TRIP_HINTS: Words =
    Words("invers revers undo restor recover original equal pars decod oppos");
/// They promise that a call may be repeated, or its operands swapped.
pub const ALGEBRA: Words = Words("idempotent commutative symmetric");
/// How the words start that hint at it.
pub const ALGEBRA_HINTS: Words =
    Words("twice again repeat second subsequent already order swap commut symmetr");
/// They promise a bound.
pub const BOUND: Words = Words("between range inclusive never maximum same");
/// How the words start that hint at it.
pub const BOUND_HINTS: Words =
    Words("from most least max min long than exceed negat posit empty exact");
