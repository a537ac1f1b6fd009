// The protocol's own client, which checks each event and their order. A line in is a message to
// send, or null for none; a line out is what a front end would then have.
const { HttpAgent } = require("@ag-ui/client");
const [url, token] = process.argv.slice(2);
const agent = new HttpAgent({ url, threadId: "t", headers: { Authorization: `Bearer ${token}` } });

(async () => {
  let sent = 0;
  for await (const line of require("readline").createInterface({ input: process.stdin })) {
    const content = JSON.parse(line);
    if (content) agent.addMessage({ id: `m${sent++}`, role: "user", content });
    const events = [];
    const { result } = await agent.runAgent({}, { onEvent: ({ event }) => void events.push(event) });
    const messages = agent.messages.map((message) => [message.role, message.content]);
    console.log(JSON.stringify({ result, messages, events }));
  }
})();
