//! Inputs with a structure: annotated classes, numbers in bytes, and callbacks that throw.

use crate::support::{Project, assert_has};

#[test]
fn code_that_reflects_gets_classes_whose_annotations_fit_the_other_arguments() {
    let project = Project::new();
    let option = r#"import java.lang.annotation.*;
      @Retention(RetentionPolicy.RUNTIME) @Target({ElementType.FIELD, ElementType.METHOD})
      public @interface Option {
        String[] names();
        boolean required() default false;
        Thread.State state() default Thread.State.NEW;
      }"#;
    let binder = r#"public class Binder {
      public String bind(Object target, String argument) {
        for (java.lang.reflect.Field field : target.getClass().getFields()) {
          Option option = field.getAnnotation(Option.class);
          if (option == null || !java.util.Arrays.asList(option.names()).contains(argument)) continue;
          if (option.state() != Thread.State.NEW) return "started";
          if (option.required()) return "required";
          return field.getGenericType() instanceof java.lang.reflect.ParameterizedType ? "many" : "one";
        }
        for (java.lang.reflect.Method method : target.getClass().getDeclaredMethods()) {
          if (method.isAnnotationPresent(Option.class)) return "method";
        }
        return "unknown"; } }"#;
    project.class("Option", option).class("Binder", binder);
    let run = project.generate(&["src", "--sequences", "6000"]);
    let results = ["started", "required", "many", "one", "method"]
        .map(|word| format!("assertEquals(\"{word}\""));
    assert_has(
        &run.tests_of("Binder"),
        &results.each_ref().map(String::as_str),
    );
    assert_eq!(run.class("Binder")["dropped"]["tests"], 0);
    project.javac("src", "classes", &[]);
    project.assert_suite_passes("classes", &[]);
}

#[test]
fn a_magic_number_of_several_bytes_is_found() {
    let project = Project::new();
    let sniffer = r#"public class Sniffer {
      public String kind(byte[] head) {
        if (head.length < 4) return "short";
        return java.nio.ByteBuffer.wrap(head).getInt() == 0x504b0304 ? "zip" : "other"; } }"#;
    let run = project
        .class("Sniffer", sniffer)
        .generate(&["src", "--sequences", "4000"]);
    assert_has(&run.tests_of("Sniffer"), &["{80, 75, 3, 4}", "\"zip\""]);
}

#[test]
fn a_callback_throws_where_the_code_catches_and_its_exception_is_no_bug() {
    let project = Project::new();
    let retry = r#"public class Retry {
      public String quietly(java.util.function.Supplier<String> task) {
        try { return task.get(); } catch (IllegalStateException failed) { return task == null ? "" : "fallback"; } }
      public String loudly(java.util.function.Supplier<String> task) { return task.get(); } }"#;
    let run = project.class("Retry", retry).generate(&["src"]);
    assert_has(
        &run.tests_of("Retry"),
        &["throw new IllegalStateException();", "\"fallback\""],
    );
    assert!(!run.has_bug, "{}", run.messages);
}
