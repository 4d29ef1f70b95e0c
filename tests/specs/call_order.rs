//! One table for each kind of sentence about call order.

use super::{check, folder, rules};

const VALVE: &str = "public class Valve { <init> public Valve() {}
    <open> public void open() {} <pour> public int pour() {} <close> public void close() {} public void lock() {}
    public boolean isOpen() {} public boolean isLocked() {} public boolean isEmpty() {} public int size() {} }";

/// Checks comments on one member of a valve, or on its class.
#[track_caller]
fn on(place: &str, table: &str) {
    let class = format!("<class> {VALVE}").replace(&format!("<{place}>"), "DOC");
    check(
        &["<class>", "<init>", "<open>", "<pour>", "<close>"]
            .iter()
            .fold(class, |class, slot| class.replace(slot, "")),
        &[],
        table,
    );
}

#[test]
fn a_call_that_needs_an_earlier_one() {
    on(
        "pour",
        "
        Call #open first. => pour after open
        Only valid after #open. => pour after open
        May not be used until #open has been called. => pour after open
        Not to be called before #open. => pour after open
        You have to call #open before you can use this method. => pour after open
        Requires a prior call to #open. => pour after open
        Assumes that #open has been called. => pour after open
        Must be preceded by #open. => pour after open
        A call to #open must precede this one. => pour after open
        The result is undefined unless #open was called. => pour after open
        Calling this without first calling #open is an error. => pour after open
        This method may only be called after the open method has been called. => pour after open
        Use this only between #open and #close. => pour after open; pour before close",
    );
}

#[test]
fn a_call_that_a_later_state_forbids() {
    on(
        "pour",
        "
        This method must not be called after #close. => pour before close
        Illegal after #close. => pour before close
        The result is unpredictable after `close`. => pour before close
        It is an error to invoke this method after `close`. => pour before close
        Must not follow #close. => pour before close
        Has no effect once #lock has been called. => pour before lock
        The behavior is unspecified if this method is called after a call to #lock. => pour before lock",
    );
    on(
        "open",
        "
        Must be called prior to #pour. => open before pour; pour after open
        Call this before any other method. => open before *
        Until this has been called, #pour must not be used. => pour after open",
    );
}

#[test]
fn alternatives_are_one_rule_and_lists_are_several() {
    on(
        "pour",
        "
        Either #open or #lock should be called first. => pour after open|lock
        At least one of #open and #lock must have been called. => pour after open|lock
        Both #open and #lock must have been called beforehand. => pour after open; pour after lock",
    );
}

#[test]
fn a_state_word_names_a_call_and_its_observer() {
    on("pour", "
        The valve must be open. => pour after open receiver.isOpen()
        The valve must be unlocked. => pour before lock !receiver.isLocked()
        Cannot be used once the valve is closed. => pour before close receiver.isOpen()
        Should only be called on an open valve. => pour after open receiver.isOpen()
        @throws IllegalStateException if already locked => pour before lock !receiver.isLocked()
        @throws IOException if an I/O error occurs or this method is called on a locked valve => pour before lock !receiver.isLocked()
        @throws IllegalStateException if #open has not been called, or if #lock has been called => pour after open; pour before lock");
    let lamp = "class Lamp { /** Lights the lamp. */ void switchOn() {} boolean isLit() {} DOC void dim() {} }";
    check(
        lamp,
        &[],
        "The lamp must be lit. => dim after switchOn receiver.isLit()",
    );
}

#[test]
fn a_call_that_is_due_afterwards() {
    on(
        "open",
        "
        Every call must be followed by #close. => open then close
        Opens it. The caller must then call #close. => open then close",
    );
    on(
        "init",
        "
        Creates a new valve that will not function until #open is called. => <init> then open
        Creates a valve. You will normally use #open to let water in after using this constructor. => <init> then open
        Creates a valve. It must be opened before being used. => <init> then open",
    );
}

#[test]
fn a_last_call_and_a_single_one() {
    on("close", "
        Closes it. The valve must not be used afterwards. => close last
        After close has been called this valve should no longer be used. => close last
        Once it is closed, further #pour or #size calls will throw an exception. => pour before close; size before close");
    on(
        "pour",
        "
        Can be called at most once. => pour once
        It is never legal to call this method more than once. => pour once
        This method can be called only once per call to #open. => pour once; pour after open",
    );
    on(
        "open",
        "@throws IllegalStateException if the valve was already opened => open once",
    );
}

#[test]
fn an_observer_that_holds_afterwards() {
    on(
        "close",
        "
        The valve will be empty after this call returns. => close ensures isEmpty
        Drains it, leaving the valve empty. => close ensures isEmpty
        Afterwards #isOpen returns `false`. => close ensures !isOpen
        If it is full, the valve will be empty after this call. =>",
    );
}

#[test]
fn a_class_comment_speaks_for_its_members() {
    on(
        "class",
        "
        #pour and #size may only be called once #open has returned. => pour after open; size after open
        After #close, no other method may be called. => close last
        All other methods fail once the valve is closed. => close last
        A valve must be closed when it is no longer needed. => open then close",
    );
}

#[test]
fn permissions_and_inner_workings_are_no_rules() {
    on(
        "pour",
        "
        May be called before or after #open. =>
        Can safely be called after #close. =>
        May be called more than once. =>
        There is no need to call #open first. =>
        Calls #open before pouring. =>
        Implementations must call #open before they return. =>
        This method should no longer be used. =>
        @throws IOException if the valve cannot be closed =>
        @throws IOException if the underlying pipe is closed =>
        @throws IOException if the valve is locked and the pipe is full =>",
    );
    on(
        "close",
        "If the valve is already closed, this method has no effect. =>",
    );
}

#[test]
fn a_rule_can_be_about_an_argument() {
    check("class Pallet { void weigh() {} void seal() {} } class Lift { DOC void carry(Pallet pallet) {} }", &[], "
        @param pallet the load, on which {@link Pallet#weigh()} must already have been called => carry after weigh args[0]
        @throws IllegalStateException if the pallet has been sealed => carry before seal args[0]");
}

#[test]
fn matches_a_mistyped_name_and_a_synonym() {
    check(
        "class Job { void beginTransaction() {} void setTimeout() {} DOC void save() {} }",
        &[],
        "
        Must be called after #setTimeOut(). => save after setTimeout
        @throws IllegalStateException if no transaction has been started => save after beginTransaction",
    );
}

#[test]
fn tells_overloads_apart() {
    let source = "class Log { void open(String name) {} void open(int id) {}
        /** Only valid after {@link #open(int)}. */ void add(int entry) {} void add(String entry) {} }";
    let found = rules(folder(&[("Log.java", source)]).path(), &["."]);
    let signatures: Vec<_> = found
        .iter()
        .map(|rule| [&rule["operationSignature"], &rule["mustFollow"]])
        .collect();
    assert_eq!(signatures, [["Log.add(int)", "receiverObjectID.open(int)"]]);
}

#[test]
fn a_recommendation_is_marked_as_advice() {
    let source = "class Chain { /** Makes one. You will normally call {@link #add} afterwards. */ Chain() {} void add() {} }";
    assert_eq!(
        rules(folder(&[("Chain.java", source)]).path(), &["."])[0]["advice"],
        true
    );
}

#[test]
fn a_use_that_ends_the_object_or_may_not_recur() {
    on(
        "close",
        "
        Once this is called, the valve should be discarded. => close last
        Once the valve is closed, further #open, #pour or #lock calls will fail. => open before close; pour before close; lock before close; close last",
    );
    on(
        "pour",
        "
        Must be called no more than once. => pour once
        Method that must be called before #lock. => pour before lock
        To pour it again, call #close first. =>
        It is not legal to call #lock after that method returns. =>",
    );
}

#[test]
fn the_model_reads_wordings_that_the_tree_does_not() {
    on(
        "pour",
        "
        Lets water out. Depends on an earlier #open. => pour after open
        Lets water out. If you skip #open, this crashes. => pour after open
        Lets water out. Works even if #open was never called. =>",
    );
    on(
        "open",
        "Lets water in. Without this call, #pour fails. => pour after open",
    );
}

#[test]
fn a_state_is_joined_to_the_sentence_that_brings_it_about() {
    let press = "public class Press { DOC public void stamp() {}
        /** Heats the plate. The press is then ready. */ public void warmUp() {}
        /** Wipes the plate. */ public void wipe() {} }";
    check(
        press,
        &[],
        "@throws IllegalStateException if the press is not ready => stamp after warmUp",
    );
}
