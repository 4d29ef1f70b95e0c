# From the root of the repository: docker build --file deploy/kubernetes/Dockerfile --tag callmemaybe .
FROM rust:1-bookworm AS build
RUN apt-get update && apt-get install --yes --no-install-recommends default-jdk-headless maven
WORKDIR /source
COPY . .
RUN cargo install --locked --path . --root /usr/local

# It has git, and the src.zip from which the JDK's rules are read.
FROM maven:3.9-eclipse-temurin-21
COPY --from=build /usr/local/bin/callmemaybe /usr/local/bin/
RUN useradd --create-home --uid 10001 tester
USER 10001
ENV MAVEN_CONFIG=/home/tester/.m2
WORKDIR /home/tester
ENTRYPOINT ["callmemaybe"]
