<?xml version="1.0" encoding="UTF-8"?>
<article xmlns="http://docbook.org/ns/docbook" version="5.0" xml:lang="en">
  <info>
    <title>Servicing a rain gauge</title>
    <author><orgname>Example Weather Station</orgname></author>
    <pubdate>2024-04-15</pubdate>
  </info>
  <para>A tipping-bucket gauge counts rain in steps of 0.2&nbsp;mm. Each time the bucket fills, it
    tips, empties and closes a switch.</para>
  <section>
    <title>Installation</title>
    <procedure>
      <step><para>Choose a spot twice as far from any obstacle as that obstacle is tall.</para></step>
      <step><para>Level the base with the three screws.</para></step>
      <step><para>Pour in 100 ml of water and run <command>gauge count</command>.</para></step>
    </procedure>
    <warning><para>Remove the rubber band that holds the bucket in transport.</para></warning>
  </section>
  <section>
    <title>Maintenance</title>
    <para>Leaves block the funnel most often in autumn, so Table 1 gives shorter intervals for
      gauges near trees.</para>
    <table>
      <title>Table 1. Service intervals</title>
      <tgroup cols="3">
        <colspec colname="task"/><colspec colname="open"/><colspec colname="trees"/>
        <thead>
          <row>
            <entry morerows="1">Task</entry>
            <entry namest="open" nameend="trees">Weeks between visits</entry>
          </row>
          <row><entry>Open ground</entry><entry>Near trees</entry></row>
        </thead>
        <tbody>
          <row><entry>Clear the funnel</entry><entry>8</entry><entry>2</entry></row>
          <row><entry>Wash the bucket</entry><entry>26</entry><entry>13</entry></row>
          <row><entry>Check the level</entry><entry>52</entry><entry>52</entry></row>
        </tbody>
      </tgroup>
    </table>
  </section>
</article>
