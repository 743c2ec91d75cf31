// Loaded before the command, to tell its peak memory. Worker threads count, being in the same process.
process.on("exit", () => console.error(`peak bytes ${process.resourceUsage().maxRSS * 1024}`));
