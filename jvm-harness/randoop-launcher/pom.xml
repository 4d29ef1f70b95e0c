<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>callmemaybe</groupId>
    <artifactId>jvm-harness</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>randoop-launcher</artifactId>
  <description>Stands in for randoop-all.jar and its agents, and starts `callmemaybe gentests`.</description>

  <properties>
    <!-- It runs in a JVM of the user's. -->
    <maven.compiler.release>8</maven.compiler.release>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Main-Class>randoop.main.Main</Main-Class>
              <Premain-Class>randoop.main.Main</Premain-Class>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
