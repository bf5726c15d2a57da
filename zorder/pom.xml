<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.inlay</groupId>
    <artifactId>inlay</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>inlay-zorder</artifactId>
</project>
