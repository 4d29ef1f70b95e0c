# From the root of the repository: docker build --file deploy/kubernetes/Dockerfile --tag callmemaybe .
FROM rust:1-trixie AS build
RUN apt-get update && apt-get install --yes --no-install-recommends default-jdk-headless maven
WORKDIR /source
COPY . .
RUN cargo install --locked --path . --root /usr/local

# The JDK's rules are read from its src.zip, which the Temurin images leave out.
FROM debian:trixie-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git maven openjdk-21-jdk-headless openjdk-21-source \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /usr/local/bin/callmemaybe /usr/local/bin/
RUN useradd --create-home --uid 10001 tester
USER 10001
WORKDIR /home/tester
ENTRYPOINT ["callmemaybe"]
