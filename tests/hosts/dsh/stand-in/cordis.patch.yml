- insert:
    - id: stand-in
      name: dsh-stand-in
