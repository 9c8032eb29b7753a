- id: faultline
  name: faultline
  description: Stop a commit that breaks a Spark job.
  entry: .ci/faultline check .
  args: [--base, HEAD]
  language: script
  pass_filenames: false
  always_run: true
