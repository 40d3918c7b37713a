---
# One round: each board takes its next build. Boards of other kinds take theirs at the same time.
- name: Elect a builder
  edgeml.jetson._build:
    step: elect
  register: __jetson_elected

- name: Compile on the builder
  become: true
  when: __jetson_elected.builder == inventory_hostname and not ansible_check_mode
  block:
    - name: Start the build, or attach to it
      edgeml.jetson._build:
        step: start
      register: __jetson_build

    - name: Poll the build
      edgeml.jetson._build:
        step: poll
      register: __jetson_build

    - name: Collect the result
      edgeml.jetson._build:
        step: collect
      register: __jetson_build

- name: Add the result to what is installed
  edgeml.jetson._build:
    step: install
  register: __jetson
