// The page loads three.js as a classic script.
declare const THREE: typeof import("three");
