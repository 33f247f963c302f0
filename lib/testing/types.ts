// Made by "npm run generate": the types that this entry point's classes and functions use.
export {};
