---
# One round: each board takes its next build. Boards of other kinds take theirs at the same time.
- name: Elect a builder
  edgeml.jetson._build: {stage: elect}

- name: Compile on the builder
  become: true
  when: lookup('edgeml.jetson._due', 'compiling')
  block:
    - name: Start the build, or attach to it
      edgeml.jetson._build: {stage: start}
      register: __jetson_build

    - name: Poll the build
      edgeml.jetson._build: {stage: poll}
      register: __jetson_build

    - name: Collect the result
      edgeml.jetson._build: {stage: collect}
      register: __jetson_build

- name: Add the result to what is installed
  edgeml.jetson._build: {stage: adopt}
