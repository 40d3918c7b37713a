---
# What ansible-builder adds to an image for this collection.
dependencies:
  python: meta/ee-requirements.txt
  system: meta/ee-bindep.txt
