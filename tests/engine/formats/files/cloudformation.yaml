AWSTemplateFormatVersion: 2010-09-09
Description: "A string that goes on
without indentation"
Parameters:
  Size: { Type: String, Default: m5.2xlarge }
Resources:
  Cluster:
    Type: AWS::EMR::Cluster
    Properties:
      Instances:
        MasterInstanceGroup: { InstanceCount: 1, InstanceType: m5.xlarge }
        CoreInstanceGroup:
          InstanceCount: 3
          InstanceType: !Ref Size
      Configurations:
        - Classification: capacity-scheduler
          ConfigurationProperties:
            yarn.scheduler.capacity.root.queues: etl,adhoc
            yarn.scheduler.capacity.root.etl.capacity: 70 # most of it
            yarn.scheduler.capacity.root.adhoc.capacity: "30"
