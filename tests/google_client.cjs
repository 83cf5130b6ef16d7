// Google's client for Node.js, as Perspective's own sample uses it: google_client.cjs URL KEY
const { google } = require("googleapis");

async function main(url, key) {
  const client = await google.discoverAPI(`${url}/$discovery/rest?version=v1alpha1`);
  const analyze = (text) =>
    client.comments.analyze({
      key,
      resource: {
        comment: { text },
        requestedAttributes: { TOXICITY: {} },
        spanAnnotations: true,
      },
    });
  const text = "Good 😀 morning. You idiot";
  const { spanScores } = (await analyze(text)).data.attributeScores.TOXICITY;
  const cut = await analyze("You idiot 😀".slice(0, -1));
  return {
    spans: spanScores.map((span) => [text.slice(span.begin, span.end), span.score.value]),
    cut: cut.data.attributeScores.TOXICITY.summaryScore.value,
    error: await analyze("").catch((error) => [error.status, error.message]),
  };
}

main(...process.argv.slice(2)).then((found) => console.log(JSON.stringify(found)));
