<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<scheduler>
  <schedulerInfo xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:type="capacityScheduler">
    <capacity>100.0</capacity><usedCapacity>30.0</usedCapacity><queueName>root</queueName>
    <queues>
      <queue xsi:type="capacitySchedulerLeafQueueInfo">
        <queueName>etl</queueName><capacity>70.0</capacity><maxCapacity>100.0</maxCapacity><users/>
      </queue>
      <queue xsi:type="capacitySchedulerLeafQueueInfo">
        <queueName>adhoc</queueName><capacity>30.000002</capacity><maxCapacity>30.000002</maxCapacity>
        <absoluteUsedCapacity>30.0</absoluteUsedCapacity><absoluteMaxCapacity>30.0</absoluteMaxCapacity>
        <numApplications>1</numApplications><userLimitFactor>2.0</userLimitFactor>
        <resourcesUsed><memory>30720</memory><vCores>30</vCores></resourcesUsed>
      </queue>
    </queues>
  </schedulerInfo>
</scheduler>
