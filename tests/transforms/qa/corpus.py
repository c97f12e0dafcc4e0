"""Three small documents to ask about."""

from tests.samples import pdf

PLANS = """<title>Ferry plans</title><h1>Ferry plans</h1>
<h2>Day ticket</h2><p>The price is 12 euros, and <b>bicycles</b> go free.</p>
<h2>Season ticket</h2><p>The price is 240 euros. It is sold at the harbour office.</p>
<table><caption>Crossings a day</caption>
<tr><th>Route</th><th>Summer</th><th>Winter</th></tr>
<tr><td>North pier</td><td>14</td><td>6</td></tr>
<tr><td>Fish quay</td><td>6</td><td>3</td></tr></table>"""
UME = "<h1>梅干し</h1><h2>材料</h2><p>梅と塩だけです。</p><h2>干す日数</h2><p>三日間です。</p>"
DOCUMENTS = {
    "plans.html": PLANS.encode(),
    "ume.html": UME.encode(),
    "mill.pdf": pdf("The tide mill was built by the monks of the abbey in 1170."),
}
