// Runs each line of standard input, SQL as a JSON string, on an embedded ClickHouse
// whose files are in the folder given. Each answer is a line of JSON.
const { Session } = require("chdb");
const session = new Session(process.argv[2]);

require("readline").createInterface({ input: process.stdin })
  .on("line", (line) => {
    try {
      console.log(JSON.stringify({ output: session.query(JSON.parse(line), "JSONCompact") }));
    } catch (error) {
      console.log(JSON.stringify({ error: error.message }));
    }
  })
  .on("close", () => session.cleanup());
