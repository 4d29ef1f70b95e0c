//! The inside of a worker process: passes each request from the supervisor's pipe to the harness,
//! over JNI.

use std::fs::File;
use std::path::PathBuf;

use jni::objects::{JByteArray, JClass, JString, JValue};
use jni::{Env, InitArgsBuilder, JavaVM, jni_sig, jni_str};

use super::progress::Progress;
use super::wire::{self, FAILED, SUCCEEDED};
use crate::process;

/// Fixed, so that runaway recursion ends soon, and at much the same depth everywhere.
const STACK_BYTES: usize = 1 << 20;

#[derive(clap::Args)]
pub struct HostArgs {
    supervisor: u32,
    jvm_library: PathBuf,
    progress: PathBuf,
    /// The only folder that this process can write to
    scratch: PathBuf,
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    options: Vec<String>,
}

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Returns when the supervisor closes the pipe.
pub fn serve(args: HostArgs) -> Result<(), Failure> {
    let (requests, replies) = process::take_standard_streams()?;
    let progress = Progress::open(&args.progress)?;
    process::confine(&args.scratch)?;
    process::die_with(args.supervisor);
    let run = move || -> Result<(), Failure> {
        let options = args
            .options
            .iter()
            .try_fold(InitArgsBuilder::new(), |mut options, option| {
                options.try_option(option.as_str()).map(|()| options)
            })?;
        let jvm = JavaVM::with_libjvm(options.build()?, || Ok(&args.jvm_library))?;
        process::silence()?;
        jvm.attach_current_thread(|env| answer(env, &progress, requests, replies))
    };
    let thread = std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(run)?;
    thread.join().map_err(|_| "the JVM's thread panicked")?
}

fn answer(
    env: &mut Env,
    progress: &Progress,
    mut requests: File,
    mut replies: File,
) -> Result<(), Failure> {
    let harness = env.find_class(jni_str!("callmemaybe/harness/Harness"))?;
    let (memory, size) = progress.memory();
    // SAFETY: the mapping outlives every call into the JVM.
    let shared = unsafe { env.new_direct_byte_buffer(memory, size) }?;
    env.call_static_method(
        &harness,
        jni_str!("start"),
        jni_sig!("(Ljava/nio/ByteBuffer;)V"),
        &[JValue::Object(&shared)],
    )?;
    while let Ok((_, request)) = wire::read_frame(&mut requests) {
        match env.with_local_frame(8, |env| handle(env, &harness, &request)) {
            Ok(reply) => wire::write_frame(&mut replies, SUCCEEDED, &reply)?,
            Err(error) => {
                let cause = describe_exception(env).unwrap_or_else(|| error.to_string());
                wire::write_frame(&mut replies, FAILED, cause.as_bytes())?;
            }
        }
    }
    Ok(())
}

fn handle(env: &mut Env, harness: &JClass, request: &[u8]) -> jni::errors::Result<Vec<u8>> {
    let request = env.byte_array_from_slice(request)?;
    let reply = env.call_static_method(
        harness,
        jni_str!("handle"),
        jni_sig!("([B)[B"),
        &[JValue::Object(&request)],
    )?;
    let reply = env.cast_local::<JByteArray>(reply.l()?)?;
    env.convert_byte_array(&reply)
}

fn describe_exception(env: &mut Env) -> Option<String> {
    let thrown = env.exception_occurred()?;
    env.exception_clear();
    let text = env
        .call_method(
            &thrown,
            jni_str!("toString"),
            jni_sig!("()Ljava/lang/String;"),
            &[],
        )
        .ok()?;
    env.cast_local::<JString>(text.l().ok()?)
        .ok()?
        .try_to_string(env)
        .ok()
}
