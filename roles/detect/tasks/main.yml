---
- name: Identify the board
  edgeml.jetson.jetson_facts:
  register: __jetson_detected
