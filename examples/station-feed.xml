<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0">
  <channel>
    <title>Example Weather Station notices</title>
    <link>https://weather.example/</link>
    <description>Changes to the station's instruments and records.</description>
    <language>en</language>
    <item>
      <title>Gauge 4 is back in service</title>
      <pubDate>Tue, 07 May 2024 09:00:00 GMT</pubDate>
      <description><![CDATA[
        <p>A wasps' nest had jammed the bucket. Readings from <b>28 April to 6 May</b> are missing.</p>
        <ul><li>Daily totals use gauge 5 for those days.</li><li>Hourly totals stay empty.</li></ul>
      ]]></description>
    </item>
    <item>
      <title>Records now start in 1952</title>
      <pubDate>Mon, 15 Apr 2024 09:00:00 GMT</pubDate>
      <description>Eleven paper logbooks have been typed in, which adds nine years.</description>
    </item>
  </channel>
</rss>
