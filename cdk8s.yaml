# No `output` key: with one, `cdk8s synth --stdout` deletes that folder.
language: typescript
app: npm run --silent build && node build/main.js
