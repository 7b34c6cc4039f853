- insert:
    - id: turnback
      name: dsh-plugin-turnback
