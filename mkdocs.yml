site_name: Touché
site_description: An exact solver, learning environment and NPC opponent for tabletop duels
# The built site then also works from a folder, with no server.
use_directory_urls: false
exclude_docs: |
  *.py
  __pycache__/

theme:
  name: material
  # The site asks no other server for fonts.
  font: false
  features: [content.code.copy, navigation.footer, navigation.sections]

# `mkdocs build --strict` fails on any of these.
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - attr_list
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3
      # Anchors keep their accents, as on GitHub.
      slugify: !!python/name:markdown.extensions.toc.slugify_unicode

hooks: [docs/python_reference.py]

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            allow_inspection: false
            # The keywords behind `**options` have no annotations of their own.
            docstring_options: { warn_missing_types: false }
            docstring_section_style: list
            heading_level: 3
            inherited_members: true
            separate_signature: true
            show_bases: false
            show_if_no_docstring: true
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

nav:
  - Start here: index.md
  - Tutorials:
      - tutorials/first-duel.md
      - tutorials/house-rule.md
      - tutorials/first-game.md
      - tutorials/first-agent.md
  - How-to guides:
      - how-to/install.md
      - how-to/characters.md
      - how-to/playing.md
      - how-to/nobles.md
      - how-to/solving.md
      - how-to/matrices.md
      - how-to/python.md
      - how-to/agents.md
      - how-to/arena.md
      - how-to/training.md
      - how-to/contributing.md
  - Explanations:
      - explanation/findings.md
      - explanation/reader.md
      - explanation/card-reader.md
      - explanation/solver.md
      - explanation/performance.md
      - explanation/architecture.md
  - Reference:
      - reference/rules.md
      - reference/styles.md
      - files.md
      - reference/games.md
      - reference/environments.md
      - reference/benchmark.md
      - reference/web-api.md
      - reference/python-api.md
      - reference.md
      - reference/glossary.md
