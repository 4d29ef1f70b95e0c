<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>callmemaybe</groupId>
    <artifactId>jvm-harness</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>maven-extension</artifactId>
  <description>Writes down what a user's Maven build knows about each of its modules.</description>

  <properties>
    <!-- It runs in a JVM of the user's. -->
    <maven.compiler.release>8</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.maven</groupId>
      <artifactId>maven-core</artifactId>
      <version>3.8.7</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
